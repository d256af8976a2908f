"""`samewho kb`."""

import json
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from samewho.core import LANGUAGES

kb = typer.Typer(help="Build and query knowledge bases.", no_args_is_help=True, rich_markup_mode=None)


class _Type(StrEnum):
    PER = "PER"
    ORG = "ORG"
    LOC = "LOC"
    MISC = "MISC"


class _Lang(StrEnum):
    EN = "en"
    ES = "es"


@contextmanager
def _progress() -> Iterator[Callable[[str, int, int | None], None]]:
    """Bars on a terminal; elsewhere, a line for each tenth of a long stage."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    console = Console(stderr=True)
    tasks: dict[str, TaskID] = {}
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bars:

        def advance(stage: str, done: int, total: int | None) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage, total=total)
            task = bars.tasks[tasks[stage]]
            before = task.percentage // 10
            bars.advance(task.id, done)
            if not console.is_terminal and task.percentage // 10 > before and (task.elapsed or 0) > 10:
                typer.echo(f"{stage}: {task.percentage:.0f}%", err=True)

        yield advance


@kb.command()
def build(
    sources: Annotated[list[Path], typer.Argument(help="Dumps and lists, plain or as .gz, .bz2 or .xz.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The index to write.", show_default=False)],
    lang: Annotated[
        list[str] | None, typer.Option(help="Keep names in this language; repeat it. Default: en and es.")
    ] = None,
    types: Annotated[
        list[_Type] | None, typer.Option("--type", case_sensitive=False, help="Keep only this type; repeat it.")
    ] = None,
    min_popularity: Annotated[
        float, typer.Option(min=0, help="Keep only records this popular; for Wikidata, in this many Wikipedias.")
    ] = 0,
) -> None:
    """Build one index from any mix of sources.

    A source is a Wikidata JSON dump; YAGO, DBpedia or Freebase as N-Triples or Turtle; a list of sanctions from OFAC,
    the UN, the UK, the EU or OpenSanctions; FollowTheMoney; a name a line; or your own CSV, TSV or JSON Lines,
    with a column "name" and optionally id, aliases, type, description, categories, titles, gender, popularity.
    """
    from samewho.knowledge.build import Filters, build_index
    from samewho.read.decoding import text_stream

    filters = Filters(
        langs=[code.strip().lower() for each in lang or LANGUAGES for code in each.split(",")],
        types=[each.value for each in types or ()],
        min_popularity=min_popularity,
    )
    with _progress() as progress:
        report = build_index(sources, output, filters, decode=text_stream, progress=progress)
    for source in report.sources:
        for warning in source.warnings():
            typer.echo(f"samewho: {warning}", err=True)
    left_out = f"; the filters left out {report.filtered:,}" if report.filtered else ""
    typer.echo(f"{output}: {report.records:,} record{'s' * (report.records != 1)}{left_out}")


@kb.command()
def lookup(
    base: Annotated[str, typer.Argument(metavar="KB", help='An index, "wikidata", or "default" for the places.')],
    name: Annotated[str, typer.Argument(help="The name to look up.")],
    context: Annotated[str, typer.Option(help="Words that stand near the name.", show_default=False)] = "",
    type: Annotated[_Type | None, typer.Option(case_sensitive=False, help="What the name is taken to be.")] = None,
    lang: Annotated[_Lang, typer.Option(help="The language of the name.")] = _Lang.EN,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each candidate.")] = False,
) -> None:
    """Show a name's candidates, the best first, and why they rank so. A star marks a confident match."""
    from samewho.knowledge import check_knowledge, open_knowledge
    from samewho.knowledge.lookup import look_up

    check_knowledge([base])
    with closing(open_knowledge([base])) as knowledge:
        results = look_up(knowledge, name, type=type.value if type else None, context=context, lang=lang.value)
    if not results:
        typer.echo(f"samewho: nothing in {base} is called {name!r}", err=True)
    for result in results:
        typer.echo(json.dumps(result.as_json()) if as_json else "\n".join(result.as_lines()))
