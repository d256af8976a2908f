"""`samewho explain`."""

import sys
from typing import Annotated

import typer

from samewho.cli.browse import AsJson, StorePath
from samewho.export.highlight import printable
from samewho.export.records import json_line, mention_record

Place = Annotated[str, typer.Argument(metavar="DOC:OFFSET", help="A document's id, and an offset inside a mention.")]


def explain(store: StorePath, first: Place, second: Place, as_json: AsJson = False) -> None:
    """Say why two mentions are together, or apart."""
    from samewho.corpus import explaining, reading

    with reading(store) as corpus:
        found = explaining.explain(corpus._store, first, second)
    sides = {side: [text for sign, text in found.reasons if sign == (side == "for")] for side in ("for", "against")}
    if as_json:
        mentions = [{"document": m.document, "text": m.text, **mention_record(m)} for m in found.mentions]
        sys.stdout.write(
            json_line({"together": found.together, "verdict": found.verdict, "mentions": mentions} | sides)
        )
        return
    for mention in found.mentions:
        typer.echo(printable(f'"{mention.text}" at {mention.document}:{mention.start}'))
    typer.echo("\n" + typer.style(printable(found.verdict), bold=True))
    for side, lines in sides.items():
        if lines:
            typer.echo("\n".join([f"\n{side.capitalize()} one entity:", *(f"  - {printable(line)}" for line in lines)]))
