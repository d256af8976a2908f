"""Groups one document's proper nouns by replicancia, as the paper's experiment needs."""

from collections.abc import Sequence
from functools import partial

from samewho.names import Aliases
from samewho.papers.replicancia import LearnedPairs, rule


def replicantes(a: str, b: str, *, aliases: Aliases | None = None, learned: LearnedPairs | None = None) -> bool:
    return rule(a, b, aliases=aliases, learned=learned) is not None


def classes(names: Sequence[str], *, aliases: Aliases | None = None, learned: LearnedPairs | None = None) -> list[int]:
    """A class number for each proper noun of one document, given in the order of the text.

    A noun joins a class whose every form is its replicante or, failing that, one whose longest form is. So a short form
    never joins two classes. Where it could join several, it takes the one that was named last.
    """
    related = partial(replicantes, aliases=aliases, learned=learned)
    forms: list[list[str]] = []
    numbers: dict[str, int] = {}
    last_named: dict[int, int] = {}
    for place, name in enumerate(names):
        if name not in numbers:
            fitting = [number for number, known in enumerate(forms) if related(name, max(known, key=len))]
            closest = [number for number in fitting if all(related(name, form) for form in forms[number])]
            numbers[name] = max(closest or fitting, key=last_named.__getitem__, default=len(forms))
            if not fitting:
                forms.append([])
            forms[numbers[name]].append(name)
        last_named[numbers[name]] = place
    return [numbers[name] for name in names]
