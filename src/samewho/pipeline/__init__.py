"""The stages in order, on an executor."""
