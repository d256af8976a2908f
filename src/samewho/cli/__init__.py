"""The command line. Commands import what they need when they run, so that `--help` answers at once."""

import io
import os
import sys
from typing import Annotated

import typer

from samewho.cli import (
    ask,
    browse,
    corrections,
    explain,
    export,
    kb,
    link,
    match,
    namesakes,
    resolve,
    score,
    screen,
    serve,
    train,
    tune,
)
from samewho.core import SamewhoError

app = typer.Typer(
    help="Who is who across your documents.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    resolve.resolve,
    browse.entities,
    browse.show,
    ask.search,
    ask.quotes,
    ask.related,
    screen.screen,
    explain.explain,
    serve.serve,
    export.export,
    namesakes.namesakes,
    match.match,
    link.link,
    corrections.merge,
    corrections.split,
    corrections.assign,
    corrections.rename,
    corrections.retype,
    corrections.reject,
    corrections.undo,
    corrections.decisions,
    corrections.remove,
    train.train,
    tune.tune,
    score.score,
):
    app.command()(command)
app.add_typer(kb.kb, name="kb")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"samewho {version('samewho')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    pass


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # JSON is UTF-8 whatever the locale says.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="samewho")
    except SamewhoError as error:
        sys.exit(f"samewho: {error}")
    except BrokenPipeError:
        # The reader, such as `head`, has all it wants. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
