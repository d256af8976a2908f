"""Thin adapters for other tools. Each needs its own package, which samewho does not install."""
