"""Reads the texts that a model wrote and labelled for training, in `encoder/texts/`.

`{text|TAG}` marks a phrase, and may nest. A tag is a letter, a chain's number, or both. The letters P, O, L, M and N
are for a name of a person, an organisation, a place, anything else and a nationality. Z marks a dropped subject's verb.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from samewho.core import Lang
from samewho.core.labelled import Labelled, LabelledMention

FOLDER = Path(__file__).parent / "encoder" / "texts"
_MARK = re.compile(r"\{|\|([POLMNZ]?)(\d*)\}")


def read_written(lang: Lang) -> Iterator[tuple[Labelled, list[tuple[int, int, str]]]]:
    """Each document with its chains, and its names with their letters."""
    for path in sorted((FOLDER / lang).glob("*.txt")):
        for number, marked in enumerate(re.split(r"(?m)^=====$", path.read_text("utf-8"))):
            if marked.strip() and marked.count("{") == marked.count("}") == marked.count("|"):
                yield _unmark(f"{path.stem}-{number}", marked.strip("\n"))


def _unmark(name: str, marked: str) -> tuple[Labelled, list[tuple[int, int, str]]]:
    text, done = "", 0
    opened: list[int] = []
    names, mentions = [], []
    for mark in _MARK.finditer(marked):
        text, done = text + marked[done : mark.start()], mark.end()
        if mark.group() == "{":
            opened.append(len(text))
            continue
        start, (letter, chain) = opened.pop(), mark.groups()
        if letter and letter != "Z":
            names.append((start, len(text), letter))
        if chain:
            # As in OntoNotes, a possessor's phrase takes in its ending.
            end = len(text) + 2 * marked.startswith(("'s ", "’s "), done)
            mentions.append(LabelledMention(start=start, end=end, chain=chain, zero=letter == "Z"))
    mentions.sort(key=lambda mention: (mention.start, -mention.end))
    return Labelled(id=name, text=text + marked[done:], mentions=tuple(mentions)), names
