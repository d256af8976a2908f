"""`samewho explain`."""

import sys
from typing import Annotated

import typer

from samewho.cli.browse import AsJson, StorePath
from samewho.export.highlight import printable
from samewho.export.records import json_line

Place = Annotated[str, typer.Argument(metavar="DOC:OFFSET", help="A document's id, and an offset inside a mention.")]


def explain(store: StorePath, first: Place, second: Place, as_json: AsJson = False) -> None:
    """Say why two mentions are together, or apart."""
    from samewho.query import explanations
    from samewho.query.opening import reading

    with reading(store) as opened:
        found = explanations.explain(opened, first, second)
    if as_json:
        sys.stdout.write(json_line(found.as_json()))
        return
    for mention in found.mentions:
        typer.echo(printable(f'"{mention.text}" at {mention.document}:{mention.start}'))
    typer.echo("\n" + typer.style(printable(found.verdict), bold=True))
    for heading, supports in ("For", True), ("Against", False):
        if reasons := [reason for reason in found.reasons if reason.supports == supports]:
            typer.echo(f"\n{heading} one entity:")
            for _, text, size in reasons:
                typer.echo(f"  {'' if size is None else f'{size:+.2f}':>5}  {printable(text)}")
