"""`samewho export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from samewho.cli.browse import StorePath
from samewho.core import InputError
from samewho.export import ExportFormat, ExportTable


def export(
    store: StorePath,
    format: Annotated[
        ExportFormat | None, typer.Option(help="The format to write. [default: the output's extension, or jsonl]")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="[default: standard output]")] = None,
    table: Annotated[ExportTable | None, typer.Option(help="For csv and parquet. [default: mentions]")] = None,
    quoted: Annotated[
        bool, typer.Option("--quoted", help="For resolved: rewrite pronouns inside quotation marks too.")
    ] = False,
) -> None:
    """Write the documents, mentions and entities in a format that other tools read."""
    from samewho.corpus.corpus import Corpus
    from samewho.query.opening import reading

    to_file = output is not None and output != Path("-")
    if format == "parquet" and not to_file and sys.stdout.isatty():
        raise InputError("Parquet is not text, and would garble the terminal; give -o FILE")
    with reading(store) as opened:
        try:
            Corpus(opened).export(
                output if output and to_file else sys.stdout.buffer, format, table=table, quoted=quoted
            )
            sys.stdout.flush()
        except BrokenPipeError:
            raise
        except OSError as error:
            raise InputError(f"standard output cannot be written ({error.strerror}); give -o FILE") from error
