"""Streams a store to a format."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple, get_args

from samewho.core import Document, Entity, InputError
from samewho.core.decisions import VERDICTS
from samewho.export import ExportTable, conll, follow_the_money, graph, tables
from samewho.export.files import replacing
from samewho.export.records import document_record, json_line
from samewho.export.sentences import Token, sentences
from samewho.export.universal import universal
from samewho.query import decisions, documents, entities
from samewho.store import Store


class Request(NamedTuple):
    store: Store
    # Which table, for the formats that hold one.
    table: str
    # Whether resolved text rewrites words inside quotation marks too.
    quoted: bool


def _documents(store: Store) -> Iterator[tuple[Document, dict[str, tuple[Entity, float]]]]:
    return ((document, entities.in_document(store, document)) for document in documents.every(store))


def _with_names(store: Store) -> Iterator[tuple[Document, dict[str, str]]]:
    return ((document, {id: entity.name for id, (entity, _) in found.items()}) for document, found in _documents(store))


def _json_lines(request: Request) -> Iterator[str]:
    return (json_line(document_record(*found)) for found in _documents(request.store))


def _resolved(request: Request) -> Iterator[str]:
    from samewho.export.resolved import resolved_text

    for document in documents.every(request.store):
        text = resolved_text(document, document._names, quoted=request.quoted)
        yield json_line({"id": document.id, "lang": document.lang, "text": text})


def table_of(store: Store, table: str) -> tuple[tables.Columns, Iterable[tables.Row]]:
    if table == "entities":
        return tables.ENTITY_COLUMNS, map(tables.entity_row, entities.search(store))
    return tables.MENTION_COLUMNS, (row for found in _documents(store) for row in tables.mention_rows(*found))


def _parsed(request: Request, format: str) -> conll.Parsed:
    """The store keeps no tokens, so each document is parsed again, unless it came in this format with its own."""
    from samewho.language.parser import parser
    from samewho.read.plain import as_labelled

    for document in documents.every(request.store):
        if isinstance(lines := document.metadata.get(format), str) and (own := as_labelled(lines, document)):
            yield document, own
            continue
        parse = parser(document.lang or "en").parse(document.text)
        heads, relations, tags = universal(parse.words, parse.heads, parse.deps, parse.pos)
        parents = [None if head == token else parse.starts[head] for token, head in enumerate(heads)]
        tree = parse.depths, parents, relations
        columns = zip(parse.starts, parse.ends, parse.sentences, tags, *tree, strict=True)
        yield document, sentences(document, [Token(*token) for token in columns])


def _conllu(request: Request) -> Iterator[str]:
    return conll.conllu(
        _parsed(request, "conllu"),
        lambda document: (e for e, _ in entities.in_document(request.store, document).values()),
    )


def _graphml(request: Request) -> Iterator[str]:
    return graph.graphml(entities.search(request.store), documents.every(request.store))


def _html(request: Request) -> Iterator[str]:
    from samewho.export.html.report import Contents, report

    store, everyone = request.store, entities.search(request.store)
    places = {number: place for place, number in enumerate(documents.numbers(store), 1)}
    placed = [(e, [places[number] for number in documents.numbers_of_entity(store, e.id)]) for e in everyone]
    titles = [heading.title or heading.id for heading in documents.headings(store, list(places))]
    title = store.path.stem if store.path else "these documents"
    corrections = [
        (d, [entity for entity in entities.of_decision(store, d.number) if d in entity.decisions])
        for d in decisions.in_force(store)
        # Who was screened, and against what, is not for sending.
        if not d.lost and d.kind not in VERDICTS
    ]
    return report(Contents(title, placed, titles, _with_names(store), corrections))


Writer = Callable[[Request, IO[bytes]], None]


def _text(lines: Callable[[Request], Iterable[str]]) -> Writer:
    return lambda request, stream: stream.writelines(line.encode("utf-8", "replace") for line in lines(request))


FORMATS: dict[str, Writer] = {
    "jsonl": _text(_json_lines),
    "csv": _text(lambda request: tables.csv_lines(*table_of(request.store, request.table))),
    "parquet": lambda request, stream: tables.write_parquet(*table_of(request.store, request.table), stream),
    "conllu": _text(_conllu),
    "conll": _text(lambda request: conll.conll_2012(_parsed(request, "conll"))),
    "graphml": _text(_graphml),
    "resolved": _text(_resolved),
    "html": _text(_html),
    "ftm": _text(
        lambda request: follow_the_money.lines(entities.search(request.store), documents.every(request.store))
    ),
}
# Extensions that promise a format which is not written, each with the nearest that is.
_NEAREST = {
    **dict.fromkeys(("xlsx", "xls", "ods", "tsv"), "csv"),
    **dict.fromkeys(("docx", "doc", "pdf", "htm"), "html"),
    **dict.fromkeys(("gexf", "gml", "xml"), "graphml"),
    **dict.fromkeys(("gz", "zip"), "jsonl"),
}


def export(store: Store, output: Path | IO[bytes], format: str | None, table: str | None, *, quoted: bool) -> None:
    """Without a `format`, the file's extension tells, and failing that it is JSON Lines."""
    extension = output.suffix.lower()[1:] if isinstance(output, Path) else ""
    if not format and extension in _NEAREST:
        raise InputError(f"{output}: samewho writes no .{extension} files; end the name in .{_NEAREST[extension]}")
    format = format or (extension if extension in FORMATS else "jsonl")
    if format not in FORMATS:
        raise InputError(f"{format!r} is not a format; use one of {', '.join(FORMATS)}")
    if table not in (None, *get_args(ExportTable)):
        raise InputError(f"{table!r} is not a table; use mentions or entities")
    if table and format not in ("csv", "parquet"):
        raise InputError(f"the format {format} holds no single table; use csv or parquet, or choose no table")
    if quoted and format != "resolved":
        raise InputError(f"the format {format} rewrites no words, quoted or not; use the format resolved")
    request = Request(store, table or "mentions", quoted)
    if not isinstance(output, Path):
        with store.snapshot():
            FORMATS[format](request, output)
        return
    if store.path and output.exists() and output.samefile(store.path):
        raise InputError(f"{output} is the store itself; export to another file")
    with replacing(output) as stream, store.snapshot():
        FORMATS[format](request, stream)
