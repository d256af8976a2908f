"""`samewho score`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from samewho.scoring.protocol import MentionMatch, Protocol, Zeros


def score(
    key: Annotated[Path, typer.Argument(help="The right chains: a file or a folder.", show_default=False)],
    response: Annotated[Path, typer.Argument(help="A system's chains: a file or a folder.", show_default=False)],
    match: Annotated[
        MentionMatch,
        typer.Option(help="Match mentions by their span, by their head, or by a part that holds the head."),
    ] = MentionMatch.EXACT,
    singletons: Annotated[bool, typer.Option(help="Count chains that have one mention.")] = True,
    zeros: Annotated[
        Zeros, typer.Option(help="Match dropped subjects by their verb, by their position, or leave them out.")
    ] = Zeros.DEPENDENT,
    names: Annotated[
        bool, typer.Option("--names", help="Add the Replicancia measure of proper names: POS, ACT, COR, MIS and SPU.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object, with scores from 0 to 1.")] = False,
) -> None:
    """Score chains against a key: MUC, B-cubed, CEAF, BLANC, LEA and CoNLL F1.

    Each side may be CoNLL-2012, CorefUD CoNLL-U, or the JSON Lines of `samewho export`.
    """
    from samewho.read.labelled import read_labelled
    from samewho.scoring.documents import score_documents

    protocol = Protocol(match=match, singletons=singletons, zeros=zeros, names=names)
    report = score_documents(read_labelled(key), read_labelled(response), protocol)
    for warning in report.warnings:
        typer.echo(f"samewho: {warning}", err=True)
    typer.echo(json.dumps(report.as_json()) if as_json else report.as_table())
