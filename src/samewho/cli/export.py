"""`samewho export`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from samewho.cli.browse import StorePath
from samewho.model import InputError


def export(
    store: StorePath,
    format: Annotated[Literal["jsonl"], typer.Option(help="The format to write.")] = "jsonl",
    output: Annotated[Path | None, typer.Option("--output", "-o", help="[default: standard output]")] = None,
) -> None:
    """Write the documents with their mentions and entities."""
    from samewho.corpus import open
    from samewho.corpus.exporting import json_lines

    with open(store) as corpus:
        if output is None:
            sys.stdout.writelines(json_lines(corpus._store))
            return
        if output.exists() and output.samefile(store):
            raise InputError(f"{output} is the store itself; export to another file")
        try:
            with output.open("w", encoding="utf-8", newline="") as stream:
                stream.writelines(json_lines(corpus._store))
        except OSError as error:
            raise InputError(f"{output} cannot be written ({error.strerror}); give another path") from error
