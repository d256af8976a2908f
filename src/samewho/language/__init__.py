"""From text to parses and candidate mentions."""
