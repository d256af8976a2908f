"""The measure of Amo, Ferreras, Cruz and Maldonado (1999), for classes of proper names."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from scipy.optimize import linear_sum_assignment

Name = TypeVar("Name", bound=Hashable)


@dataclass(frozen=True, slots=True)
class NameCounts:
    """POS, ACT and COR, and what follows from them. Add the counts of documents to get those of a corpus."""

    possible: int = 0
    actual: int = 0
    correct: int = 0

    def __add__(self, other: "NameCounts") -> "NameCounts":
        return NameCounts(self.possible + other.possible, self.actual + other.actual, self.correct + other.correct)

    @property
    def missing(self) -> int:
        return self.possible - self.correct

    @property
    def spurious(self) -> int:
        return self.actual - self.correct

    @property
    def recall(self) -> float:
        return self.correct / self.possible if self.possible else 0.0

    @property
    def precision(self) -> float:
        return self.correct / self.actual if self.actual else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.possible + self.actual) if self.correct else 0.0


def replicancia(
    key: Iterable[Collection[Name]], response: Iterable[Collection[Name]], forms: Mapping[Name, str]
) -> NameCounts:
    """Scores one document. A class holds mentions of names, such as spans, and `forms` gives the text of each.

    A class of the key counts if it has more than one form. A class of the response counts if it has more than one
    form, or holds a name of a key class that counts. Classes are paired one to one, so that most names are correct.
    """

    def varied(names: Collection[Name]) -> bool:
        return len({forms[name] for name in names}) > 1

    keys = [set(names) for names in key if varied(names)]
    scored = set().union(*keys)
    responses = [set(names) for names in response if varied(names) or not scored.isdisjoint(names)]
    shared = np.array([[len(k & r) for r in responses] for k in keys], dtype=int).reshape(len(keys), len(responses))
    correct = shared[linear_sum_assignment(shared, maximize=True)].sum()
    return NameCounts(sum(map(len, keys)), sum(map(len, responses)), int(correct))
