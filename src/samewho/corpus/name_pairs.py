"""The pairs of names that a store keeps, for comparing names by themselves."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from samewho.names import Aliases
from samewho.papers.replicancia import LearnedPairs
from samewho.store import Store


@contextmanager
def kept_pairs(
    path: Path | None, aliases: Iterable[tuple[str, str]], *, learning: bool
) -> Iterator[tuple[Aliases, LearnedPairs | None]]:
    """The store's aliases with these, and what Replicancia has learned, which is saved again afterwards."""
    if path is None:
        yield Aliases(aliases), None
        return
    with closing(Store(path)) as store:
        known = Aliases([*store.names.alias_pairs(), *aliases])
        if not learning:
            yield known, None
            return
        with store.writer():
            learned = LearnedPairs(store.names.learned_pairs())
            yield known, learned
            store.names.put_learned_pairs(learned)
