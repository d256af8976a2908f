"""`samewho merge`, `split`, `assign`, `rename`, `retype`, `reject`, `undo`, `decisions` and `remove`."""

import sys
from contextlib import closing
from dataclasses import asdict
from typing import Annotated

import typer

from samewho.cli.browse import AsJson, StorePath
from samewho.core import Entity
from samewho.core.decisions import Decision
from samewho.export.highlight import printable
from samewho.export.records import decision_record, json_line
from samewho.export.wording import counted

EntityKey = Annotated[str, typer.Argument(metavar="ENTITY", help="An id, or a name that only one entity has.")]
Author = Annotated[str | None, typer.Option(help="Who decides. [default: your login name]")]
Note = Annotated[str | None, typer.Option(help="The reason, kept with the decision.")]


def _report(decision: Decision, as_json: bool, *entities: Entity) -> None:
    if as_json:
        sys.stdout.write(json_line(decision_record(decision, entities)))
        return
    typer.echo(
        printable(
            f"{'Undid decision' if decision.undone_at else 'Decision'} {decision.number}: {decision.description}."
        )
    )
    for e in entities:
        typer.echo(f"  {e.id}  {printable(e.name)}  Documents: {e.document_count:,}  Mentions: {e.mention_count:,}")


def merge(
    store: StorePath,
    entities: Annotated[list[str], typer.Argument(metavar="ENTITY ENTITY...", help="Ids or names.")],
    author: Author = None,
    note: Note = None,
    as_json: AsJson = False,
) -> None:
    """Make one entity of two or more."""
    from samewho.corpus.corpus import open

    with open(store) as corpus:
        merged = corpus.merge(*entities, author=author, note=note)
        _report(merged.decisions[-1], as_json, merged)


def split(
    store: StorePath,
    entity: EntityKey,
    documents: Annotated[list[str], typer.Argument(metavar="DOC...", help="Ids of documents, or DOC:OFFSET.")],
    author: Author = None,
    note: Note = None,
    as_json: AsJson = False,
) -> None:
    """Make another entity of an entity's mentions in some documents."""
    from samewho.corpus.corpus import Corpus
    from samewho.query.entities import of_decision
    from samewho.store import Store

    with closing(Store(store)) as opened:
        parted = Corpus(opened).split(entity, documents, author=author, note=note)
        decision = parted.decisions[-1]
        _report(decision, as_json, parted, *(e for e in of_decision(opened, decision.number) if e.id != parted.id))


def assign(
    store: StorePath,
    place: Annotated[
        str,
        typer.Argument(
            metavar="DOC:OFFSET", help="A mention or a quotation, as it is listed. DOC:START-END marks a missed name."
        ),
    ],
    entity: Annotated[
        str | None, typer.Argument(metavar="[ENTITY]", help="Where it belongs: an id, or a name that only one has.")
    ] = None,
    chain: Annotated[bool, typer.Option("--chain", help="Move the other mentions of its chain too.")] = False,
    new: Annotated[bool, typer.Option("--new", help="Make a new entity of it.")] = False,
    nobody: Annotated[bool, typer.Option("--nobody", help="It refers to no entity.")] = False,
    type: Annotated[str | None, typer.Option(help="With --new: PER, ORG, LOC or MISC. [default: its own]")] = None,
    author: Author = None,
    note: Note = None,
    as_json: AsJson = False,
) -> None:
    """Move a mention to another entity, or mark a name that was missed."""
    from samewho.corpus.corpus import Corpus
    from samewho.query.entities import of_decision
    from samewho.store import Store

    with closing(Store(store)) as opened, opened.writer():
        corpus = Corpus(opened)
        held = corpus.assign(place, entity, chain=chain, new=new, nobody=nobody, type=type, author=author, note=note)
        decision = corpus.decisions[-1]
        _report(decision, as_json, *sorted(of_decision(opened, decision.number), key=lambda e: e != held))


def retype(
    store: StorePath,
    entity: EntityKey,
    type: Annotated[str, typer.Argument(metavar="TYPE", help="PER, ORG, LOC or MISC.")],
    author: Author = None,
    note: Note = None,
    as_json: AsJson = False,
) -> None:
    """Set the type of an entity."""
    from samewho.corpus.corpus import open

    with open(store) as corpus:
        retyped = corpus.retype(entity, type, author=author, note=note)
        _report(retyped.decisions[-1], as_json, retyped)


def rename(
    store: StorePath,
    entity: EntityKey,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The name to show.")],
    author: Author = None,
    note: Note = None,
    as_json: AsJson = False,
) -> None:
    """Choose the name that an entity is shown under."""
    from samewho.corpus.corpus import open

    with open(store) as corpus:
        renamed = corpus.rename(entity, name, author=author, note=note)
        _report(renamed.decisions[-1], as_json, renamed)


def reject(
    store: StorePath, entity: EntityKey, author: Author = None, note: Note = None, as_json: AsJson = False
) -> None:
    """Mark something as not an entity."""
    from samewho.corpus.corpus import open

    with open(store) as corpus:
        _report(corpus.reject(entity, author=author, note=note), as_json)


def undo(
    store: StorePath,
    number: Annotated[int | None, typer.Argument(metavar="[NUMBER]", help="A decision. [default: the last]")] = None,
    author: Author = None,
    as_json: AsJson = False,
) -> None:
    """Undo a decision, and restore the earlier ids."""
    from samewho.corpus.corpus import Corpus
    from samewho.query.entities import of_decision
    from samewho.store import Store

    with closing(Store(store)) as opened:
        decision = Corpus(opened).undo(number, author=author)
        _report(decision, as_json, *of_decision(opened, decision.number))


def decisions(store: StorePath, as_json: AsJson = False) -> None:
    """List the decisions that people have made. --json exports them with their mentions."""
    from samewho.query.decisions import anchors
    from samewho.query.opening import reading

    with reading(store) as opened:
        made = opened.decisions.all()
        for d in made:
            if as_json:
                mentions = [anchor._asdict() for anchor in anchors(opened, d.number)]
                sys.stdout.write(json_line(asdict(d) | {"mentions": mentions}))
                continue
            remarks = (
                d.note,
                d.overrides and f"overrides {', '.join(map(str, d.overrides))}",
                d.lost and not d.undone_at and "it has lost its mentions, and no longer applies",
                d.undone_at and f"undone by {d.undone_by}, {d.undone_at}",
            )
            parts = str(d.number), d.time, d.author, d.description, *(f"({remark})" for remark in remarks if remark)
            typer.echo("  ".join(map(printable, parts)))
        if not made:
            typer.echo("No decision has been made.", err=True)


def remove(
    store: StorePath,
    documents: Annotated[list[str], typer.Argument(metavar="DOC...", help="Ids of documents, or paths of files.")],
) -> None:
    """Take documents out of a store, with their text. This cannot be undone."""
    from samewho.corpus.corpus import open

    with open(store) as corpus:
        removed = corpus.remove(documents)
        typer.echo(f"Removed {counted(removed, 'document')}; {store} holds {len(corpus.documents):,}.", err=True)
