"""From a relation between names, which is not transitive, to classes."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from samewho.names.blocking import Keys


def group(names: Sequence[str], related: Callable[[str, str], object], keys: Callable[[str], Keys]) -> list[int]:
    """A class number for each name.

    A name joins a class whose every form it is related to or, failing that, one whose longest form it is. So a short
    form never joins two classes. Where it could join several, it takes the one that was named last.
    """
    forms: list[list[str]] = []
    longest: dict[int, str] = {}
    numbers: dict[str, int] = {}
    last_named: dict[int, int] = {}
    filed: dict[str, set[int]] = defaultdict(set)
    for place, name in enumerate(names):
        if name not in numbers:
            own = keys(name)
            candidates = {number for key in own.lookup for number in filed.get(key, ())}
            fitting = [number for number in candidates if related(name, longest[number])]
            closest = [number for number in fitting if all(related(name, form) for form in forms[number])]
            number = numbers[name] = max(closest or fitting, key=last_named.__getitem__, default=len(forms))
            if not fitting:
                forms.append([])
            forms[number].append(name)
            if len(name) > len(longest.get(number, "")) or not fitting:
                longest[number] = name
                for key in own.filed:
                    filed[key].add(number)
        last_named[numbers[name]] = place
    return [numbers[name] for name in names]
