"""Derives `name_frequencies.txt` and fits `name_weights.json`, both in `lexicon/data`."""
