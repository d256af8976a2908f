"""Formats out."""

from typing import Literal

ExportFormat = Literal["jsonl", "csv", "parquet", "conllu", "conll", "graphml", "resolved", "html", "ftm"]
ExportTable = Literal["mentions", "entities"]
