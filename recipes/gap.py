"""GAP: snippets with one pronoun and two names that it may refer to."""

from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path

from samewho.core.labelled import Labelled, LabelledMention
from samewho.read.labelled.lines import bad_line, in_text_order, numbered_lines

_COLUMNS = ("ID", "Text", "Pronoun", "Pronoun-offset", "A", "A-offset", "A-coref", "B", "B-offset", "B-coref")


def read_gap(path: str | PathLike[str]) -> Iterator[Labelled]:
    """Each document has three mentions, whose attribute `role` is Pronoun, A or B, and `cat` is PRON or PROP.

    A name is in the chain "Pronoun" or in one of its own. The snippet's other mentions are not labelled.
    """
    path = Path(path)
    header: list[str] = []
    for number, line in numbered_lines(path):
        if not line.strip():
            continue
        if not header:
            header = line.strip().split("\t")
            if missing := [name for name in _COLUMNS if name not in header]:
                raise bad_line(path, number, f"the header lacks {', '.join(missing)}. Give one of GAP's TSV files")
            continue
        row = dict(zip(header, line.split("\t"), strict=False))
        try:
            mentions = in_text_order(_mention(row, role) for role in ("Pronoun", "A", "B"))
        except (KeyError, ValueError) as error:
            problem = "a column is missing, or an offset does not lead to its word. Use GAP's file unchanged"
            raise bad_line(path, number, problem) from error
        yield Labelled(id=row["ID"], text=row["Text"], mentions=mentions, source=str(path))


def _mention(row: Mapping[str, str], role: str) -> LabelledMention:
    start = int(row[f"{role}-offset"])
    if not row["Text"].startswith(row[role], start):
        raise ValueError(role)
    is_pronoun = role == "Pronoun"
    return LabelledMention(
        start=start,
        end=start + len(row[role]),
        chain="Pronoun" if is_pronoun or row[f"{role}-coref"].strip().upper() == "TRUE" else role,
        attributes={"role": role, "cat": "PRON" if is_pronoun else "PROP"},
    )
