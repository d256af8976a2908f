"""`samewho.link`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Protocol, overload

from samewho.corpus.options import StrPath, settings_of
from samewho.pipeline.records import RecordLink, link_records


class _Frame(Protocol):
    def to_dict(self, orient: Literal["records"]) -> Any: ...


Records = Iterable[Mapping[str, Any]] | _Frame
Bases = StrPath | Sequence[StrPath]


@overload
def link(records: Records, *, kb: Bases = (), lean: float = 0.0, explain: Literal[False] = False) -> list[str]: ...
@overload
def link(records: Records, *, kb: Bases = (), lean: float = 0.0, explain: Literal[True]) -> list[RecordLink]: ...
def link(records: Records, *, kb: Bases = (), lean: float = 0.0, explain: bool = False) -> list[str] | list[RecordLink]:
    """Tells which records, extracted elsewhere, are about one entity.

    Args:
        records: Dicts, or a pandas DataFrame. Each has a "name" or a "title", and may have a "type" and a
            "description".
        kb: Knowledge bases, as for `samewho.resolve`.
        lean: From -10 to 10. Below 0 merges less, and above 0 more.
        explain: Whether to give each id with its `score` and its `reasons`.

    Returns:
        An id for each record: "e" and the position of the first record of its entity. With `explain`, each item has
        that `id`, the chance that the record was rightly joined or kept apart, and the reasons, the largest first.

    Raises:
        SamewhoError: A record has no name, a knowledge base cannot be opened, or `lean` is out of range.

    Example:
        >>> names = ["Ilse Varnhagen", "Jenny Halloran", "Varnhagen, Ilse"]
        >>> samewho.link({"name": name, "type": "PER"} for name in names)
        ['e0', 'e1', 'e0']
    """
    rows = records.to_dict("records") if hasattr(records, "to_dict") else records
    found = link_records(rows, settings_of({"kb": kb, "lean": lean}), explain=explain)
    return found if explain else [each.id for each in found]
