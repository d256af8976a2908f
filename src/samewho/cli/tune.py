"""`samewho tune`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from samewho.cli.resolve import Entities, Jobs, KnowledgeBases, Language, SettingsFile
from samewho.core import InputError


def tune(
    labelled: Annotated[
        list[Path],
        typer.Argument(
            metavar="LABELLED...", help='JSON Lines whose "mentions" have "start", "end" and a corpus-wide "entity".'
        ),
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE.toml", help="[default: standard output]")
    ] = None,
    fit: Annotated[
        Literal["theta", "threshold", "both"],
        typer.Option(help="The least confidence for a match in a knowledge base, the merge threshold, or both."),
    ] = "both",
    entities: Entities = None,
    settings: SettingsFile = None,
    lang: Language = None,
    kb: KnowledgeBases = None,
    jobs: Jobs = None,
) -> None:
    """Fit settings to your labelled documents, for `samewho resolve --settings`."""
    from samewho.cli.terminal import ProgressBars
    from samewho.corpus.options import Options, settings_of
    from samewho.read.labelled import read_labelled
    from samewho.read.settings import settings_as_toml, write_settings
    from samewho.training import tuning

    start = settings_of(Options(entities=entities, settings=settings, lang=lang, kb=kb or (), jobs=jobs))
    if output and (output.suffix.lower() != ".toml" or not output.parent.is_dir()):
        raise InputError(f"the settings cannot be written to {output}; give a .toml file in a folder that exists")
    documents = (document for path in labelled for document in read_labelled(path))
    with ProgressBars() as progress:
        tuned = tuning.tune(documents, start, ("theta", "threshold") if fit == "both" else (fit,), progress)
    if output:
        typer.echo("\n".join(tuned.report()))
        write_settings(tuned.settings, output)
    else:
        typer.echo("".join(f"# {line}\n" for line in tuned.report()) + settings_as_toml(tuned.settings), nl=False)
