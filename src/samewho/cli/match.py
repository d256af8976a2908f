"""`samewho match`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samewho.core import InputError

if TYPE_CHECKING:
    from samewho.names import Match


def _shown(name: str) -> str:
    """On one line, and with nothing that a terminal would take for a command."""
    return "".join(filter(str.isprintable, " ".join(name.split())))


def _line(a: str, b: str, found: "Match", as_json: bool) -> str:
    if as_json:
        return json.dumps({"match": found.match, "score": found.score, "rule": found.rule})
    verdict = "match" if found.match else "no match"
    return "\t".join([verdict, f"{found.score:.2f}", found.rule or "-", _shown(a), _shown(b)])


def _listed(path: Path) -> list[str]:
    from samewho.corpus.matching import check_name
    from samewho.read.name_pairs import read_names

    rows = list(read_names(path))
    for line, name in rows:
        try:
            check_name(name)
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    return [name for _, name in rows]


def match(
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME NAME]", help="The two names.")] = None,
    pairs: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A CSV or TSV file with the columns name_a, name_b and perhaps type, lang."),
    ] = None,
    group: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A file with a name a line, to be grouped into classes.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Use only the four rules of Replicancia.")] = False,
    lang: Annotated[str | None, typer.Option("--lang", metavar="L", help="en or es.")] = None,
    type: Annotated[
        str | None, typer.Option("--type", metavar="T", help="PER, ORG, LOC or MISC. By default it is guessed.")
    ] = None,
    aliases: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A CSV or TSV file of pairs of names that always match.")
    ] = None,
    store: Annotated[
        Path | None,
        typer.Option("--store", metavar="STORE", help="Use its aliases. With --strict, keep learned pairs in it."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each pair or class.")] = False,
) -> None:
    """Tell whether two names are variants of one name, or group a list of names."""
    from samewho.corpus.matching import match_learning, name_classes
    from samewho.corpus.name_pairs import kept_pairs
    from samewho.read.name_pairs import read_aliases, read_pairs

    names = names or []
    if sum(map(bool, (names, pairs, group))) > 1:
        raise InputError("Give only one of two names, --pairs FILE and --group FILE.")
    if not (pairs or group) and len(names) != 2:
        raise InputError(
            f"match takes two names, and got {len(names)}. Put each name in quotation marks, or use --pairs FILE."
        )
    with kept_pairs(store, read_aliases(aliases) if aliases else (), learning=strict) as (known, learned):
        if group:
            for each in name_classes(_listed(group), strict, lang, type, known, learned):
                print(json.dumps({"names": each}) if as_json else "\t".join(map(_shown, each)))
            return
        if not pairs:
            a, b = names
            print(_line(a, b, match_learning(a, b, strict, lang, type, known or None, learned), as_json))
            return
        for line, a, b, own_type, own_lang in read_pairs(pairs):
            try:
                found = match_learning(a, b, strict, own_lang or lang, own_type or type, known or None, learned)
            except InputError as error:
                raise InputError(f"{pairs}, line {line}: {error}") from None
            print(_line(a, b, found, as_json))
