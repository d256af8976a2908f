"""Lets a benchmark score results that it computed itself with the yardstick's own functions."""

import importlib.util
import sys
from pathlib import Path
from types import SimpleNamespace


def load_yardstick(data: Path):
    """The yardstick lies beside the data folder."""
    sys.dont_write_bytecode = True
    spec = importlib.util.spec_from_file_location("yardstick", data.resolve().parent / "yardstick.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def gold_path(data: Path, name: str) -> Path:
    return next((data / "gold").glob(f"*.{name}.jsonl.gz"))


def answering(mentions):
    """Stands in for the command line: `mentions` holds each document's, as the export gives them."""
    return SimpleNamespace(resolve=lambda _: mentions)
