"""Trains SkipCor as published, and its two baselines: CRFs alone, on the labelled mentions."""

import re
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

from samewho.chains.schemes import Scheme
from samewho.core import InputError
from samewho.core.labelled import Labelled
from samewho.language.parse import Parse
from samewho.papers.skipcor import SKIPS, SkipCor
from samewho.training import crfs
from samewho.training.examples import Aligned

# Each skip costs a CRF and half a megabyte. The paper gains nothing beyond 40.
LARGEST_SKIP = 200
_RANGE = re.compile(r"\s*(\d{1,9})\s*(?:-\s*(\d{1,9})\s*)?")


@dataclass(frozen=True, slots=True)
class System:
    skips: tuple[int, ...]
    # Whether each sequence holds two mentions only.
    pairwise: bool = False


SYSTEMS = {
    "skipcor": System(SKIPS),
    "skipcor-zero": System((0,)),
    "skipcor-pair": System(tuple(range(10)), pairwise=True),
}


def read_skips(text: str) -> tuple[int, ...]:
    """Numbers and ranges, as in "0-5,10,20"."""
    skips: set[int] = set()
    for part in text.split(","):
        found = _RANGE.fullmatch(part)
        if not found or not int(found[1]) <= int(found[2] or found[1]) <= LARGEST_SKIP:
            raise InputError(
                f"--skips {text!r} is not a set of skips; give numbers or ranges from 0 to {LARGEST_SKIP}, as in 0-5,10"
            )
        skips.update(range(int(found[1]), int(found[2] or found[1]) + 1))
    return tuple(sorted(skips))


def with_gold_mentions(documents: Sequence[Labelled], parses: Sequence[Parse]) -> list[Aligned]:
    pairs = zip(parses, documents, strict=True)
    return [
        Aligned.of(parse, document, Scheme.GIVEN, use_vectors=False) for parse, document in pairs if document.mentions
    ]


def train_published(corpus: Sequence[Aligned], system: System, pool: Executor) -> SkipCor:
    items = [
        crfs.items(aligned, system.skips, pairwise=system.pairwise) for aligned in corpus if len(aligned.mentions) > 1
    ]
    if not any(of_skip.corefers.any() for document in items for of_skip in document):
        raise InputError("no two mentions corefer at any of these skips; give more documents, or other --skips")
    return crfs.fit_skipcor(items, system.skips, pool, pairwise=system.pairwise)
