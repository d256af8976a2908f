"""Formats out."""

from typing import Literal

ExportFormat = Literal["jsonl", "csv", "parquet", "conllu", "conll", "graphml", "resolved", "html"]
ExportTable = Literal["mentions", "entities"]
