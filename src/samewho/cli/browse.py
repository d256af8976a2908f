"""`samewho entities` and `samewho show`."""

import sys
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samewho.core import Entity
from samewho.export.highlight import placed_passages, printable, whereabouts
from samewho.export.records import entity_record, json_line, located_mention_record

if TYPE_CHECKING:
    from samewho.store import Store

StorePath = Annotated[Path, typer.Argument(metavar="STORE", help="A store that `samewho resolve` made.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]

ROWS = 40
DOCUMENTS = 10
PASSAGES = 3


def entities(
    store: StorePath,
    type: Annotated[str | None, typer.Option(help="PER, ORG, LOC or MISC.")] = None,
    search: Annotated[str | None, typer.Option(help="A name, a part of one, or a misspelling.")] = None,
    limit: Annotated[
        int | None, typer.Option(min=0, help=f"The most to list; 0 for all. [default: {ROWS}, and all with --json]")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the entities, those in the most documents first."""
    from samewho.query.entities import search as search_entities
    from samewho.query.opening import reading

    with reading(store) as opened:
        found = search_entities(opened, search, type)
        if as_json:
            sys.stdout.writelines(json_line(entity_record(entity)) for entity in islice(found, limit or None))
            return
        shown = list(islice(found, ROWS if limit is None else limit or None))
        if shown:
            _print_table(shown)
        if not shown or len(shown) < len(found):
            more = f"{len(shown):,} of {len(found):,} entities; --limit 0 lists them all."
            typer.echo(more if shown else "No entity matches.", err=True)


def _print_table(shown: list[Entity]) -> None:
    import shutil

    names = [printable(entity.name) for entity in shown]
    width = min(max(map(len, names)), 40)
    lines = [f"{'ID':9}  TYPE   DOCS  MENTIONS  {'NAME':{width}}  KNOWN FOR"]
    for e, name in zip(shown, names, strict=True):
        known = printable("; ".join(e.keyphrases[:2]))
        lines.append(
            f"{e.id:9}  {e.type:4}  {e.document_count:5}  {e.mention_count:8}  {name:{width}}  {known}".rstrip()
        )
    columns = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    typer.echo("\n".join(line if len(line) <= columns else line[: columns - 1] + "…" for line in lines))


def show(
    store: StorePath,
    entity: Annotated[str, typer.Argument(help="An id or a name.")],
    everything: Annotated[
        bool, typer.Option("--all", help="Show every mention, with the offset that `explain` takes.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show an entity: its aliases, its documents and its mentions in context."""
    from samewho.query.entities import by_id_or_name
    from samewho.query.opening import reading

    with reading(store) as opened:
        found, *namesakes = by_id_or_name(opened, entity)
        if as_json:
            mentions = list(map(located_mention_record, found.mentions))
            sys.stdout.write(json_line(entity_record(found) | {"mentions": mentions}))
        else:
            _print_entity(opened, found, everything)
        if namesakes:
            lines = [
                f"  {e.id}  {e.name} ({e.document_count}): {'; '.join(e.keyphrases[:3])}" for e in namesakes[:DOCUMENTS]
            ]
            typer.echo("\n".join([f"\nOthers with this name: {len(namesakes)}", *map(_indented, lines)]), err=True)


def _indented(line: str) -> str:
    return "  " + printable(line).strip()


def _print_entity(store: "Store", entity: Entity, everything: bool) -> None:
    from samewho.query.documents import of_entity
    from samewho.query.repeats import outside, repeats

    facts = {
        "Aliases": ", ".join(entity.aliases),
        "Addresses": ", ".join(entity.addresses),
        "Known for": "; ".join(entity.keyphrases),
        "Link": " ".join(filter(None, (entity.kb_id, entity.description))),
        "Corrected": "; ".join(map(str, entity.decisions)),
    }
    typer.echo(f"{typer.style(printable(entity.name), bold=True)}  {entity.type}  {entity.id}")
    typer.echo(f"Documents: {entity.document_count:,}  Mentions: {entity.mention_count:,}")
    for label, value in facts.items():
        if value:
            typer.echo(f"{label}: {printable(value)}")
    quoted = {} if everything else repeats(store, entity.id)
    documents = of_entity(store, entity.id, -1 if everything else DOCUMENTS + len(quoted))
    fresh = ((each, found) for each in documents if (found := outside(each.mentions, quoted.get(each.id, ()))))
    shown = 0
    for document, found in islice(fresh, None if everything else DOCUMENTS):
        shown += 1
        typer.echo("\n" + "  ".join([typer.style(printable(document.id), fg="cyan"), *whereabouts(document, found)]))
        for offsets, passage in islice(placed_passages(document.text, found), None if everything else PASSAGES):
            parts = (typer.style(f"[{text}]", fg="yellow", bold=True) if marked else text for text, marked in passage)
            place = f"{', '.join(map(str, offsets))}: " if everything else ""
            typer.echo("  " + place + "".join(parts))
    if shown < entity.document_count:
        once = ", with quoted paragraphs shown once" if quoted else ""
        typer.echo(f"\n{shown} of {entity.document_count:,} documents{once}; --all shows every mention.", err=True)
