"""`samewho screen`."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from samewho.cli.ask import asking, highlighted
from samewho.cli.browse import AsJson, StorePath
from samewho.cli.corrections import Author, Note
from samewho.core import NotFoundError
from samewho.core.findings import Party
from samewho.export.findings import HIT_COLUMNS, citation, hit_rows
from samewho.export.highlight import printable
from samewho.export.records import json_line
from samewho.export.tables import csv_lines
from samewho.export.wording import counted


def screen(
    store: StorePath,
    lists: Annotated[
        list[Path], typer.Argument(metavar="LIST...", help="A name a line, a table, or an official list of sanctions.")
    ],
    everything: Annotated[
        bool, typer.Option("--all", help="Show the hits that were confirmed or dismissed too.")
    ] = False,
    confirm: Annotated[list[str] | None, typer.Option(metavar="KEY", help="This hit is the listed party.")] = None,
    dismiss: Annotated[list[str] | None, typer.Option(metavar="KEY", help="This hit is someone else.")] = None,
    author: Author = None,
    note: Note = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV, with a row for each hit or miss.")] = False,
    as_json: AsJson = False,
) -> None:
    """Say who on a list is in the documents."""
    if confirm or dismiss:
        _judge(store, lists, dict.fromkeys(confirm or (), True) | dict.fromkeys(dismiss or (), False), author, note)
        return
    with asking(store) as corpus:
        parties = corpus.screen(*lists, reviewed=everything)
    if as_json:
        sys.stdout.writelines(json_line(asdict(party)) for party in parties)
    elif as_csv:
        sys.stdout.buffer.writelines(
            line.encode(errors="replace") for line in csv_lines(HIT_COLUMNS, hit_rows(parties))
        )
    else:
        _print(parties)


def _judge(store: Path, lists: Sequence[Path], verdicts: dict[str, bool], author: str | None, note: str | None) -> None:
    from samewho.corpus.corpus import open

    with open(store) as corpus:
        hits = {hit.key: (party, hit) for party in corpus.screen(*lists, reviewed=True) for hit in party.hits}
        for key in verdicts.keys() - hits.keys():
            raise NotFoundError(f"no hit of these lists has the key {key!r:.60}; screen them again, and copy it")
        for key, confirmed in verdicts.items():
            decision = corpus.judge(*hits[key], confirmed=confirmed, author=author, note=note)
            typer.echo(printable(f"Decision {decision.number}: {decision.description}."))


def _print(parties: Sequence[Party]) -> None:
    found = sorted((party for party in parties if party.hits), key=lambda party: -party.hits[0].score)
    for party in found:
        about = printable("  ".join(filter(None, (party.list, party.description[:100]))))
        typer.echo(f"{typer.style(printable(party.name), bold=True)}  {about}")
        for hit in party.hits:
            names = printable(f"“{hit.listed_name}” is like “{hit.found_name}”, a {hit.commonness} name")
            verdict = f", {hit.verdict}ed" if hit.verdict else ""
            where = f"{printable(hit.name)}, in {counted(hit.document_count, 'document')}{verdict}"
            typer.echo(f"  {hit.score:.2f} {'strong' if hit.strong else 'weak'}  {where}: {names}  {hit.key}")
            for passage in hit.passages[:1]:
                typer.echo(f"    {citation(passage)}  {highlighted(passage)}")
    reviewed = sum(party.reviewed for party in parties)
    earlier = f" --all also shows {counted(reviewed, 'hit')} with a verdict." if reviewed else ""
    lead = " A hit is a lead: read its passages, since it may only share the name." if found else ""
    typer.echo(f"Hits for {len(found):,} of {len(parties):,} listed.{earlier}{lead}", err=True)
