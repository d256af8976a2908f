"""Coreference inside one document."""
