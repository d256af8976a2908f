"""Readers of the formats that knowledge bases come in. Each yields drafts, one line or statement at a time."""
