"""Fine-tunes the encoders that ship: `python -m recipes.encoder --help`."""
