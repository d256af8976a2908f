"""`samewho search`, `quotes` and `related`."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from samewho.cli.browse import AsJson, StorePath
from samewho.core.findings import Connection, Passage, Quotation
from samewho.export.findings import citation, connection_record, lit
from samewho.export.highlight import printable
from samewho.export.records import json_line
from samewho.export.wording import counted

if TYPE_CHECKING:
    from samewho.corpus.corpus import Corpus

T = TypeVar("T")
SHOWN = 20
Limit = Annotated[
    int | None, typer.Option(min=0, help=f"The most to list; 0 for all. [default: {SHOWN}, and all with --json]")
]


@contextmanager
def asking(store: Path) -> Iterator["Corpus"]:
    from samewho.corpus.corpus import Corpus
    from samewho.query.opening import reading

    with reading(store) as opened:
        yield Corpus(opened)


def highlighted(passage: Passage) -> str:
    return "".join(
        typer.style(f"[{text}]", fg="yellow", bold=True) if marked else text for text, marked in lit(passage)
    )


def _list(
    found: Sequence[T],
    noun: str,
    limit: int | None,
    show: Callable[[T], str],
    record: Callable[[T], dict[str, Any]] | None,
) -> None:
    """With a `record`, as JSON."""
    if record:
        sys.stdout.writelines(json_line(record(each)) for each in islice(found, limit or None))
        return
    shown = found[: SHOWN if limit is None else limit or None]
    for each in shown:
        typer.echo(show(each))
    if len(shown) < len(found) or not shown:
        more = f"{len(shown):,} of {counted(len(found), noun)}; --limit 0 lists them all."
        typer.echo(more if shown else f"No {noun} was found.", err=True)


def _passage(passage: Passage) -> str:
    copies = f"  repeated in {counted(passage.copies, 'more message')}" if passage.copies else ""
    return f"{typer.style(citation(passage), fg='cyan')}{copies}\n  {highlighted(passage)}"


def search(
    store: StorePath,
    query: Annotated[str, typer.Argument(help='Words, "phrases" and prefixes*, with AND, OR, NOT and NEAR.')] = "",
    entity: Annotated[
        list[str] | None, typer.Option(help="An id or a name that the passage mentions, even by a pronoun; repeat it.")
    ] = None,
    since: Annotated[str | None, typer.Option(help="The earliest date, such as 2024 or 2024-03-31.")] = None,
    until: Annotated[str | None, typer.Option(help="The latest date.")] = None,
    source: Annotated[str | None, typer.Option(help="Part of the document's id, or of its file's path.")] = None,
    limit: Limit = None,
    as_json: AsJson = False,
) -> None:
    """Search the text for words and for entities."""
    with asking(store) as corpus:
        found = corpus.passages(query, entity or (), since=since, until=until, source=source)
        _list(found, "passage", limit, _passage, asdict if as_json else None)


def _quotation(found: Quotation) -> str:
    who = f"{printable(found.speaker_name or '')} ({found.confidence:.0%})" if found.speaker else "no known speaker"
    return f"{typer.style(citation(found), fg='cyan')}  {typer.style(who, bold=True)}\n  {printable(found.text)}"


def quotes(
    store: StorePath,
    entity: Annotated[str | None, typer.Argument(help="The speaker's id or name. [default: everyone]")] = None,
    limit: Limit = None,
    as_json: AsJson = False,
) -> None:
    """List who said what."""
    with asking(store) as corpus:
        _list(corpus.quotes(entity), "quotation", limit, _quotation, asdict if as_json else None)


def _connection(found: Connection) -> str:
    source, other = (typer.style(printable(each.name), bold=True) for each in (found.source, found.entity))
    shown = "".join(f"\n  {citation(each)}  {highlighted(each)}" for each in found.passages[:1])
    return f"{source} appears with {other} ({found.entity.id}) in {counted(found.documents, 'document')}{shown}"


def related(
    store: StorePath,
    entity: Annotated[str, typer.Argument(help="An id or a name.")],
    other: Annotated[str | None, typer.Argument(metavar="[ENTITY]", help="Another, for the path between them.")] = None,
    type: Annotated[str | None, typer.Option(help="List only PER, ORG, LOC or MISC.")] = None,
    limit: Limit = None,
    as_json: AsJson = False,
) -> None:
    """List who appears with an entity, or the shortest path between two."""
    with asking(store) as corpus:
        found, record = corpus.related(entity, other, type=type), connection_record if as_json else None
        _list(found, "path" if other else "connection", 0 if other else limit, _connection, record)
