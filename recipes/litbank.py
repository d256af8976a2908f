"""LitBank's standoff files: tokens in NAME.txt, mentions and chains in NAME.ann."""

from collections.abc import Iterator
from itertools import accumulate
from os import PathLike
from pathlib import Path

from samewho.core.errors import InputError
from samewho.core.labelled import Labelled, LabelledMention
from samewho.read.labelled.detokenise import detokenise
from samewho.read.labelled.lines import bad_line, in_text_order, numbered_lines


def read_litbank(folder: str | PathLike[str]) -> Iterator[Labelled]:
    """Each mention has the attributes `etype` (PER, GPE, ...) and `cat` (PROP, NOM, PRON)."""
    files = sorted(Path(folder).rglob("*.ann"))
    if not files:
        raise InputError(f"{folder} holds no *.ann file. Give a folder of LitBank's .ann and .txt pairs.")
    return map(_document, files)


def _document(path: Path) -> Labelled:
    sentences = [line.split() for _, line in numbered_lines(path.with_suffix(".txt"))]
    text, words = detokenise(sentences)
    starts = [0, *accumulate(map(len, sentences))]
    rows = [(number, line.strip().split("\t")) for number, line in numbered_lines(path)]
    chains = {row[1]: row[-1] for _, row in rows if row[0] == "COREF" and len(row) > 2}
    mentions = []
    for number, row in rows:
        if row[0] != "MENTION":
            continue
        try:
            _, name, first_sentence, first_token, last_sentence, last_token, _, etype, cat = row
            first, last = starts[int(first_sentence)] + int(first_token), starts[int(last_sentence)] + int(last_token)
            mention = LabelledMention(
                start=words[first].start,
                end=words[last].end,
                chain=chains.get(name, name),
                attributes={"etype": etype, "cat": cat},
                words=tuple(range(first, last + 1)),
            )
        except (ValueError, IndexError) as error:
            problem = f"this mention does not fit {path.stem}.txt. It needs 9 columns, and tokens counted from 0"
            raise bad_line(path, number, problem) from error
        mentions.append(mention)
    return Labelled(id=path.stem, text=text, mentions=in_text_order(mentions), words=words, source=str(path))
