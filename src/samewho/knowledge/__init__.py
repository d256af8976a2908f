"""Knowledge bases: build an index, and link the summaries of documents to its records."""

from samewho.knowledge.linking import THETA, Knowledge, check_knowledge, open_knowledge

__all__ = ["THETA", "Knowledge", "check_knowledge", "open_knowledge"]
