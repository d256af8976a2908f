"""What the steps from summaries to entities have in common."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from samewho.core import Settings
from samewho.core.batches import batched
from samewho.core.summary import Statistics
from samewho.entities.calibration import Weights, shipped_weights
from samewho.entities.clustering import spread
from samewho.entities.evidence import Sample
from samewho.entities.owners import find_owners
from samewho.pipeline.progress import Progress
from samewho.pipeline.workers import Runner, Shared
from samewho.store import Store
from samewho.store.packing import PackedMember

MEMBERS_A_TASK = 1000
# About so many are listed in memory at once, unless one block or one entity has more.
SUMMARIES_AT_A_TIME = 15_000
# A lean at which the likeliest owner is always likely enough.
_FORCED = 15.0

# The size of a cluster and the members that stand for it, as they travel to a worker.
PackedSample = tuple[int, list[PackedMember]]


def unpack_samples(samples: Iterable[PackedSample]) -> list[Sample]:
    return [Sample(size, [member.unpack() for member in members]) for size, members in samples]


@dataclass
class Stage:
    """Only fitting and cross-validation give other `weights` than those that ship."""

    store: Store
    settings: Settings
    workers: Runner
    progress: Progress = field(default_factory=Progress)
    weights: Weights = field(default_factory=shipped_weights)

    @cached_property
    def statistics(self) -> Shared[Statistics]:
        return Shared(self.store.clusters.statistics())

    def portions(self, title: str, blocks: Sequence[list[int]]) -> Iterator[list[list[int]]]:
        """These blocks of names, a few at a time."""
        sizes, done = self.store.names.sizes(name for block in blocks for name in block), 0
        self.progress.stage(title, "names", len(blocks))
        for portion in batched(blocks, lambda block: sum(sizes.get(name, 0) for name in block), SUMMARIES_AT_A_TIME):
            yield portion
            done += len(portion)
            self.progress.advance(done, done)

    def load(
        self,
        groups: Sequence[Sequence[int]],
        contexts: Sequence[bool] | None = None,
        *,
        corrected: bool = False,
    ) -> list[list[PackedMember]]:
        """The members of many groups of summaries, in two queries. `contexts` says which groups need theirs."""
        wanted = list(zip(groups, contexts or [True] * len(groups), strict=True))
        rows = {
            full: iter(
                self.store.clusters.load(
                    [n for g, want in wanted if want == full for n in g],
                    contexts=full,
                    corrected=corrected,
                )
            )
            for full in (False, True)
        }
        return [list(islice(rows[want], len(group))) for group, want in wanted]

    def samples(self, groups: Sequence[Sequence[int]]) -> list[PackedSample]:
        samples = self.load([spread(group) for group in groups])
        return [(len(group), sample) for group, sample in zip(groups, samples, strict=True)]

    def likeliest(self, askers: Sequence[Sequence[int]], owners: Sequence[Sequence[int]]) -> list[int]:
        """For each group of summaries, the owner that it is most like. Where nothing tells, that is the first."""
        chosen = [0] * len(askers)
        if len(owners) > 1:
            samples = unpack_samples(self.samples([*askers, *owners]))
            asking, owning = samples[: len(askers)], samples[len(askers) :]
            for asker, owner, _ in find_owners(asking, owning, self.statistics.value, _FORCED, self.weights):
                chosen[asker] = owner
        return chosen
