"""The command line. Commands import what they need when they run, so that `--help` answers at once."""

import os
import sys

import typer

from samewho.model import SamewhoError

app = typer.Typer(
    help="Who is who across your documents.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


@app.callback()
def _options() -> None:
    pass


def main() -> None:
    try:
        app()
    except SamewhoError as error:
        sys.exit(f"samewho: {error}")
    except BrokenPipeError:
        # The reader, such as `head`, has all it wants. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
