"""`samewho.link`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from samewho.corpus.options import StrPath, settings_of
from samewho.pipeline.records import link_records


def link(records: Iterable[Mapping[str, Any]], *, kb: StrPath | Sequence[StrPath] = (), lean: float = 0.0) -> list[str]:
    """Tells which records, extracted elsewhere, are about one entity.

    Args:
        records: Each has a "name", and may have a "type" and a "description".
        kb: Knowledge bases, as for `samewho.resolve`.
        lean: From -10 to 10. Below 0 merges less, and above 0 more.

    Returns:
        An id for each record: "e" and the position of the first record of its entity.

    Raises:
        SamewhoError: A record has no name, a knowledge base cannot be opened, or `lean` is out of range.

    Example:
        >>> names = ["Ilse Varnhagen", "Jenny Halloran", "Varnhagen, Ilse"]
        >>> samewho.link({"name": name, "type": "PER"} for name in names)
        ['e0', 'e1', 'e0']
    """
    return link_records(records, settings_of({"kb": kb, "lean": lean}))
