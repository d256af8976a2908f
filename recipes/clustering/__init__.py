"""Fits `entities/weights.json`."""
