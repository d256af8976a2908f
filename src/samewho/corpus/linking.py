"""`samewho.link`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from samewho.corpus import StrPath, prepare
from samewho.pipeline.records import link_records


def link(records: Iterable[Mapping[str, Any]], *, kb: StrPath | Sequence[StrPath] = (), lean: float = 0.0) -> list[str]:
    """An entity id for each record. A record has a "name", and may have a "type" and a "description"."""
    return link_records(records, prepare([], {"kb": kb, "lean": lean})[1])
