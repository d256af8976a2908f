"""Plain text, and the text of corpora in CoNLL-U and CoNLL-2012."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from samewho.core import Document, InputError, Mention
from samewho.core.labelled import OwnTokens
from samewho.read.decoding import refuse_binary
from samewho.read.labelled import conll, conllu
from samewho.read.labelled.conll import BEGIN, read_conll
from samewho.read.labelled.conllu import read_conllu
from samewho.read.labelled.lines import bare_name
from samewho.read.limits import LONGEST_TEXT, TOO_LONG, lines_of
from samewho.read.source import Source

_NEW_DOCUMENT = re.compile(r"#\s*(?:newdoc|begin document)\b")


def read_text(source: Source) -> Iterator[Document]:
    stream = source.text()
    opening = stream.read(4096)
    refuse_binary(opening)
    text = opening + stream.read(LONGEST_TEXT)
    if len(text) > LONGEST_TEXT:
        raise InputError(TOO_LONG)
    yield source.document(text)


def read_conll_file(source: Source) -> Iterator[Document]:
    """The file's own mentions count only as given mentions. Its lines are kept for export, without their chains."""
    lines = (line.rstrip("\r\n").lstrip("\ufeff") for line in lines_of(source.text()))
    opening = list(islice(lines, 20))
    refuse_binary("\n".join(opening))
    reader = read_conll if any(BEGIN.match(line) for line in opening) else read_conllu
    path = Path(source.place)
    kept: list[str] = []
    tidy = conllu.without_chains if reader is read_conllu else conll.without_chains

    def keeping() -> Iterator[str]:
        for line in chain(opening, lines):
            kept.append(tidy(line))
            yield line

    try:
        for found in reader(path, enumerate(keeping(), 1)):
            # A reader may learn that a document has ended from the first line of the next.
            own = kept[: len(kept) - bool(_NEW_DOCUMENT.match(kept[-1]))]
            del kept[: len(own)]
            spans = sorted({(m.start, m.end, m.zero) for m in found.mentions if m.start < m.end})
            mentions = (Mention(start=start, end=end, kind="zero" if zero else "nominal") for start, end, zero in spans)
            yield Document(
                # A document with no name of its own is called after its file, which other folders may have too.
                id=source.place if found.id == bare_name(path) and not _names(found.id, opening) else found.id,
                text=found.text,
                source=source.origin,
                metadata={"conllu" if reader is read_conllu else "conll": "\n".join(own)},
                mentions=tuple(mentions) if source.reading.given_mentions else (),
            )
    except InputError as error:
        raise type(error)(str(error).removeprefix(f"{path}, ")) from None


def as_labelled(lines: str, document: Document) -> OwnTokens | None:
    """From the lines that a document's metadata keep. None if they do not spell its text."""
    rows = lines.split("\n")
    reader = read_conll if any(map(BEGIN.match, rows[:20])) else read_conllu
    try:
        found = next(reader(Path(document.id), enumerate(rows, 1)), None)
    except InputError:
        return None
    return OwnTokens(rows, found.words) if found and found.words and found.text == document.text else None


def _names(id: str, lines: list[str]) -> bool:
    return any(id in line for line in lines if BEGIN.match(line) or line.startswith("# newdoc"))
