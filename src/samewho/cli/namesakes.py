"""`samewho namesakes`."""

import sys
from dataclasses import asdict
from typing import Annotated

import typer

from samewho.cli.browse import AsJson
from samewho.cli.resolve import (
    Encoding,
    Entities,
    IdColumn,
    Inputs,
    Jobs,
    KnowledgeBases,
    Language,
    Lean,
    SettingsFile,
    TextColumn,
    usable,
)
from samewho.export.highlight import printable
from samewho.export.records import json_line
from samewho.export.wording import counted

DOCUMENTS_SHOWN = 8


def namesakes(
    name: Annotated[str, typer.Argument(help='A person\'s name, such as "John Smith".')],
    inputs: Inputs,
    lang: Language = None,
    kb: KnowledgeBases = None,
    lean: Lean = 0.0,
    entities: Entities = None,
    settings: SettingsFile = None,
    jobs: Jobs = None,
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Tell which people of one name are in some documents, each of which is about one of them."""
    from samewho.cli.terminal import ProgressBars
    from samewho.corpus.options import Options, prepare
    from samewho.pipeline.namesakes import find_people

    found, mistakes = usable(inputs)
    reading = Options(text_column=text_column, id_column=id_column, encoding=encoding)
    reader, chosen = prepare(
        found,
        Options(lang=lang, kb=kb or (), lean=lean or None, entities=entities, settings=settings, jobs=jobs) | reading,
    )
    with ProgressBars() as progress:
        people = find_people(name, reader, chosen, progress)
    if as_json:
        sys.stdout.write(json_line({"name": name, "people": [asdict(person) for person in people]}))
    for person in () if as_json else people:
        typer.echo(f"{typer.style(printable(person.label), bold=True)}  ({counted(len(person.documents), 'document')})")
        more = ", …" * (len(person.documents) > DOCUMENTS_SHOWN)
        for line in ("; ".join(person.keyphrases[1:]), ", ".join(person.documents[:DOCUMENTS_SHOWN]) + more):
            if line:
                typer.echo("  " + printable(line))
    if mistakes:
        raise typer.Exit(1)
