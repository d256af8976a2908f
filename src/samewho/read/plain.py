"""Plain text, and the text of corpora in CoNLL-U and CoNLL-2012."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from samewho.core import Document, InputError, Mention
from samewho.read.decoding import refuse_binary
from samewho.read.labelled.conll import BEGIN, read_conll
from samewho.read.labelled.conllu import read_conllu
from samewho.read.labelled.lines import bare_name
from samewho.read.limits import LONGEST_TEXT, TOO_LONG, lines_of
from samewho.read.source import Source


def read_text(source: Source) -> Iterator[Document]:
    stream = source.text()
    opening = stream.read(4096)
    refuse_binary(opening)
    text = opening + stream.read(LONGEST_TEXT)
    if len(text) > LONGEST_TEXT:
        raise InputError(TOO_LONG)
    yield source.document(text)


def read_conll_file(source: Source) -> Iterator[Document]:
    """The file's own mentions count only as given mentions, and its chains not at all."""
    lines = (line.rstrip("\r\n").lstrip("\ufeff") for line in lines_of(source.text()))
    opening = list(islice(lines, 20))
    refuse_binary("\n".join(opening))
    reader = read_conll if any(BEGIN.match(line) for line in opening) else read_conllu
    path = Path(source.place)
    try:
        for found in reader(path, enumerate(chain(opening, lines), 1)):
            spans = sorted({(m.start, m.end, m.zero) for m in found.mentions if m.start < m.end})
            mentions = (Mention(start=start, end=end, kind="zero" if zero else "nominal") for start, end, zero in spans)
            yield Document(
                # A document with no name of its own is called after its file, which other folders may have too.
                id=source.place if found.id == bare_name(path) and not _names(found.id, opening) else found.id,
                text=found.text,
                source=source.origin,
                mentions=tuple(mentions) if source.reading.given_mentions else (),
            )
    except InputError as error:
        raise type(error)(str(error).removeprefix(f"{path}, ")) from None


def _names(id: str, lines: list[str]) -> bool:
    return any(id in line for line in lines if BEGIN.match(line) or line.startswith("# newdoc"))
