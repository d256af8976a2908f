"""The choices that CROCS (Dutta and Weikum 2015) leaves open. docs/crocs.md explains each."""

from dataclasses import dataclass
from typing import Literal, get_args

from samewho.core.errors import InputError

Scope = Literal["sentences", "basic", "extended"]
Method = Literal["spectral", "metis", "kmeans"]


@dataclass(frozen=True, slots=True, kw_only=True)
class CrocsSettings:
    # What a summary holds: its chain's sentences; its labels in the knowledge base too; its neighbours' as well.
    scope: Scope = "extended"
    # The weight of the tf-idf cosine. The keyphrase score has the rest.
    alpha: float = 0.5
    # How much more a keyphrase loses for a missing word.
    gamma: float = 0.5
    # The number of parts in each split.
    k: int = 2
    method: Method = "spectral"
    # Split from each summary's similarity to a sample, or else from all pairs.
    sampled: bool = True
    # Cluster each set of compatible names by itself. The paper clusters all of a type together.
    blocking: bool = True
    # The mean similarity that the summaries of different entities reach by chance. Chosen on John Smith and WePS-1.
    threshold: float = 0.04
    seed: int = 0

    def __post_init__(self) -> None:
        for name, choices in ("scope", get_args(Scope)), ("method", get_args(Method)):
            if getattr(self, name) not in choices:
                raise InputError(f"{name}={getattr(self, name)!r} is not a choice; use one of {', '.join(choices)}")
        for name in "alpha", "gamma", "threshold":
            if not 0 <= getattr(self, name) <= 1:
                raise InputError(f"{name}={getattr(self, name)} is out of range; give a number from 0 to 1")
        for name, least in ("k", 2), ("seed", 0):
            if not isinstance(getattr(self, name), int) or getattr(self, name) < least:
                raise InputError(f"{name}={getattr(self, name)} is out of range; give a whole number from {least} up")
