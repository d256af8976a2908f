"""The published methods, as their papers describe them."""
