"""`samewho resolve`."""

import atexit
import gc
import shlex
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from samewho.core import InputError, Lang, Report
from samewho.core.account import account
from samewho.export.wording import counted

if TYPE_CHECKING:
    from samewho.corpus.corpus import Corpus

Inputs = Annotated[list[Path], typer.Argument(metavar="INPUT...", help="Files or folders, or - for standard input.")]
Language = Annotated[
    Lang | None, typer.Option(help="The language of documents that do not state theirs. [default: detect]")
]
TextColumn = Annotated[str | None, typer.Option(help="The column or JSON key with the text. [default: find it]")]
IdColumn = Annotated[str | None, typer.Option(help="The column or JSON key with each document's id. [default: id]")]
Encoding = Annotated[str | None, typer.Option(help="For files with no byte order mark. [default: told from the bytes]")]
Jobs = Annotated[int | None, typer.Option(help="Worker processes. [default: one for each core]")]
LEAN = typer.Option(help="Below 0, merge less across documents (precision); above 0, more (recall).")
Lean = Annotated[float, LEAN]
Entities = Annotated[
    Literal["default", "crocs"] | None, typer.Option(help="Cluster across documents our way, or by CROCS as published.")
]
SettingsFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE.toml", help="Saved settings, as from `samewho tune`. Options override them."),
]
KnowledgeBases = Annotated[
    list[str] | None,
    typer.Option(
        "--kb", help="An index from `samewho kb build`; wikidata, which sends names out; or none. Repeatable."
    ),
]


def resolve(
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="INPUT...", help="Files or folders, or - for standard input. None, to rework a store."),
    ] = None,
    store: Annotated[Path, typer.Option("--output", "-o", help="The store to make or add to.")] = Path("samewho.db"),
    lang: Language = None,
    kb: KnowledgeBases = None,
    theta: Annotated[float | None, typer.Option(help="The least confidence for a match in a knowledge base.")] = None,
    lean: Annotated[float | None, LEAN] = None,
    jobs: Jobs = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster, which is sent the documents.")
    ] = None,
    prefix: Annotated[str, typer.Option(help="Put this before each document's id.")] = "",
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    encoding: Encoding = None,
    strict: Annotated[bool, typer.Option("--strict", help="End with an error if anything was skipped.")] = False,
    given_mentions: Annotated[
        bool, typer.Option("--given-mentions", help='Take each record\'s "mentions" in place of finding them.')
    ] = False,
    chains: Annotated[
        Literal["default", "skipcor"] | None, typer.Option(help="Link mentions our way, or by SkipCor as published.")
    ] = None,
    entities: Entities = None,
    settings: SettingsFile = None,
    model: Annotated[
        list[Path] | None, typer.Option(help="A model from `samewho train`. One for each language.")
    ] = None,
    aliases: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A CSV or TSV file of pairs of names, each pair one entity.")
    ] = None,
    recluster: Annotated[
        bool, typer.Option("--recluster", help="Cluster the whole store afresh. Ids and decisions are kept.")
    ] = False,
) -> None:
    """Find who is who in documents, and keep the result in a store.

    A store remembers --kb, --theta, --lean, --chains, --entities, --model and --aliases for later runs.
    """
    from samewho.cli.terminal import ProgressBars
    from samewho.corpus.corpus import Corpus, add_documents
    from samewho.corpus.options import Options, prepare
    from samewho.store import Store

    if not inputs and not store.exists():
        raise InputError(f"no INPUT was given, and {store} does not exist; give the files or folders to read")
    found, mistakes = usable(inputs) if inputs else ([], 0)
    options = Options(
        lang=lang,
        kb=kb or (),
        theta=theta,
        lean=lean,
        jobs=jobs,
        scheduler=scheduler,
        prefix=prefix,
        text_column=text_column,
        id_column=id_column,
        encoding=encoding,
        strict=strict,
        given_mentions=given_mentions or None,
        chains=chains,
        entities=entities,
        settings=settings,
        model=model or (),
        aliases=aliases,
        recluster=recluster,
    )
    reader, _ = prepare(found, options)
    # Or Python would spend half a second on its way out, looking for cycles among all that a run has cached.
    atexit.register(gc.freeze)
    with closing(Store(store, create=True)) as opened:
        try:
            with ProgressBars() as progress:
                report = add_documents(opened, reader, options, progress)
        except KeyboardInterrupt:
            typer.echo("samewho: interrupted; repeat the command to resume", err=True)
            raise typer.Exit(130) from None
        typer.echo(_summary(report, Corpus(opened), store), err=True)
    if mistakes or (inputs and not (report.added or report.updated or report.unchanged)):
        raise typer.Exit(1)


def usable(inputs: list[Path]) -> tuple[list[Path], int]:
    """The inputs that hold something to read, and how many do not. Each of those is reported at once."""
    from samewho.read.inputs import files_in

    found = []
    for path in inputs:
        try:
            files_in(path)
            found.append(path)
        except InputError as error:
            typer.echo(f"samewho: {error}", err=True)
    if not found:
        raise typer.Exit(1)
    return found, len(inputs) - len(found)


def _summary(report: Report, corpus: "Corpus", store: Path) -> str:
    from samewho.export.highlight import printable

    read = account(report.read, Counter(map(printable, report.causes.elements())))
    others = {"updated": report.updated, "unchanged": report.unchanged}
    done = ", ".join([f"Added {counted(report.added, 'document')}", *(f"{n:,} {w}" for w, n in others.items() if n)])
    rate = f" ({report.words / report.seconds:,.0f} words/s)" if report.words else ""
    held = f"{counted(len(corpus.documents), 'document')} and {counted(len(corpus.entities), 'entity')}"
    following = f"Next: samewho entities {shlex.quote(str(store))}"
    return f"{read}\n{done} in {report.seconds:.1f} s{rate}.\n{store} holds {held}.\n{following}"
