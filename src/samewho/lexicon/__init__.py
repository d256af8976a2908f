"""What we know of each language's words."""
