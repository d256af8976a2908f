"""Which summaries, across documents, are one entity."""
