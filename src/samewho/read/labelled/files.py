"""Finds labelled files, and tells their format from their first lines."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import chain
from os import PathLike
from pathlib import Path

from samewho.core.errors import InputError
from samewho.core.labelled import Labelled
from samewho.read.labelled.conll import BEGIN, read_conll
from samewho.read.labelled.conllu import ROW, read_conllu
from samewho.read.labelled.jsonl import read_jsonl
from samewho.read.labelled.lines import Lines, numbered_lines

_FORMATS = "CoNLL-2012 (with '#begin document'), CoNLL-U or samewho's JSON Lines"
# OntoNotes names its files wsj_0001.v4_gold_conll.
_LABELLED_NAME = re.compile(r"[^.].*[._](conllu?|jsonl|ndjson|key|response)(\.gz)?", re.IGNORECASE)


def read_labelled(path: str | PathLike[str]) -> Iterator[Labelled]:
    """The documents of a file of any name, or of the labelled files in and below a folder, in order of path."""
    path = Path(path)
    files = [path]
    if path.is_dir():
        files = sorted(file for file in path.rglob("*") if _LABELLED_NAME.fullmatch(file.name) and file.is_file())
        if not files:
            raise InputError(f"{path} holds no *.conllu, *conll or *.jsonl file. Give files in {_FORMATS}.")
    for file in files:
        # The file is read once, so it may be a pipe.
        with closing(numbered_lines(file)) as lines:
            opening = []
            for number, line in lines:
                opening.append((number, line))
                if reader := _reader(file, number, line):
                    yield from reader(file, chain(opening, lines))
                    break


def _reader(path: Path, number: int, line: str) -> Callable[[Path, Lines], Iterator[Labelled]] | None:
    """The reader of a file that has this line, or None if the line does not tell."""
    if BEGIN.match(line):
        return read_conll
    if line.lstrip().startswith("{"):
        return read_jsonl
    if ROW.match(line) or line.startswith("# newdoc"):
        return read_conllu
    if line.startswith("#") or not line.strip():
        return None
    raise InputError(f"{path}, line {number}: {line[:40]!r} is in no known format. Give a file in {_FORMATS}.")
