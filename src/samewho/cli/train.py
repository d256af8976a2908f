"""`samewho train`."""

import logging
import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

from samewho.cli.resolve import Jobs
from samewho.core import Lang
from samewho.export.wording import counted


def train(
    inputs: Annotated[
        list[Path], typer.Argument(metavar="INPUT...", help="CoNLL-2012 or CorefUD files, or folders of them.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model to write.")] = Path("model.npz"),
    system: Annotated[
        Literal["default", "skipcor", "skipcor-zero", "skipcor-pair"],
        typer.Option(help="Our whole model; or, on the labelled mentions, SkipCor as published or a baseline of it."),
    ] = "default",
    skips: Annotated[
        str | None, typer.Option(help="The skips that get a CRF, as in 0-5,10. [default: 0-25; 0-9 for skipcor-pair]")
    ] = None,
    lang: Annotated[Lang | None, typer.Option(help="The language of the documents. [default: detect]")] = None,
    all_mentions: Annotated[
        bool,
        typer.Option("--all-mentions", help="Keep CorefUD's predicates, appositives, relative pronouns and clauses."),
    ] = False,
    jobs: Jobs = None,
) -> None:
    """Train a model of the chains inside a document, for `resolve --model`."""
    from samewho.cli.terminal import ProgressBars
    from samewho.training import run

    with ProgressBars() as progress:
        # Made once the bars are up, the handler writes above them.
        handler, log = logging.StreamHandler(), logging.getLogger("samewho")
        log.addHandler(handler)
        log.setLevel(logging.INFO)
        trained = run.train(
            inputs, output, progress, system=system, skips=skips, lang=lang, all_mentions=all_mentions, jobs=jobs
        )
    options = f"{'' if system == 'default' else '--chains skipcor '}--model {shlex.quote(str(output))}"
    learnt = f"{counted(trained.mentions, 'mention')} in {counted(trained.documents, 'document')}"
    typer.echo(f"Wrote {output} for {trained.lang}, from {learnt}.\nNext: samewho resolve INPUT {options}", err=True)
