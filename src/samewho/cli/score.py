"""`samewho score`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from samewho.core import InputError
from samewho.scoring.protocol import MentionMatch, Protocol, Task, Zeros


def score(
    key: Annotated[Path, typer.Argument(help="The right answers: a file or a folder.", show_default=False)],
    response: Annotated[Path, typer.Argument(help="A system's answers: a file or a folder.", show_default=False)],
    task: Annotated[
        Task, typer.Option(help="Chains inside documents, names with their types, entities across them, or namesakes.")
    ] = Task.CHAINS,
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
    """Score chains, names, entities or namesakes against a key.

    Each side may be CoNLL-2012, CorefUD CoNLL-U, or the JSON Lines of `samewho export`. Chains get MUC, B-cubed,
    CEAF, BLANC, LEA and CoNLL F1.
    """
    from samewho.read.labelled import read_labelled
    from samewho.scoring.documents import score_documents

    protocol = Protocol(match=match, singletons=singletons, zeros=zeros, names=names)
    if task is not Task.CHAINS:
        if protocol != Protocol():
            raise InputError(f"--task {task} takes no option but --json; leave out those that are for chains")
        typer.echo(_score_task(task, key, response, as_json=as_json))
        return
    report = score_documents(read_labelled(key), read_labelled(response), protocol)
    for warning in report.warnings:
        typer.echo(f"samewho: {warning}", err=True)
    typer.echo(json.dumps(report.as_json()) if as_json else report.as_table())


def _score_task(task: Task, key: Path, response: Path, *, as_json: bool) -> str:
    from samewho.read.labelled import read_labelled
    from samewho.read.labelled.namesakes import read_namesakes
    from samewho.scoring import tasks
    from samewho.scoring.report import task_table

    if task is Task.NAMESAKES:
        found = tasks.score_namesakes(read_namesakes(key), read_namesakes(response))
    else:
        scorer = tasks.score_names if task is Task.NAMES else tasks.score_entities
        found = scorer(tasks.paired(read_labelled(key), read_labelled(response)))
    return json.dumps({"task": task.value, **found._asdict()}) if as_json else task_table(task, found)
