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


def match(
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME NAME]", help="The two names.")] = None,
    pairs: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A CSV or TSV file with the columns name_a, name_b and perhaps type, lang."),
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
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each pair.")] = False,
) -> None:
    """Tell whether two names are variants of one name."""
    from samewho.corpus.matching import match_learning
    from samewho.corpus.name_pairs import kept_pairs
    from samewho.read.name_pairs import read_aliases, read_pairs

    names = names or []
    if pairs and names:
        raise InputError(f"Both --pairs {pairs} and the name {names[0]!r} were given. Give a file or two names.")
    if not pairs and len(names) != 2:
        raise InputError(
            f"match takes two names, and got {len(names)}. Put each name in quotation marks, or use --pairs FILE."
        )
    with kept_pairs(store, read_aliases(aliases) if aliases else (), learning=strict) as (known, learned):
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
