"""Fits `knowledge/weights.json`."""
