"""Runs the weights of spaCy's CNN pipelines through a forward pass of our own. docs/parsing.md has the method."""
