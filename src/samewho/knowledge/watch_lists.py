"""Lists of parties to look for in a store. They are read by the readers of `kb build`."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from samewho.core import LANGUAGES
from samewho.knowledge.record import Record, id_scheme, name_key
from samewho.knowledge.sources.formats import read_source
from samewho.knowledge.sources.lines import Decoder, SourceReport, open_lines
from samewho.knowledge.sources.lists import read_row
from samewho.knowledge.sources.sanctions import LISTS


class Listed(NamedTuple):
    """A party, with its id as its list gives it."""

    id: str
    list: str
    record: Record


def of_names(names: Iterable[str]) -> list[Listed]:
    records = (read_row({"name": name}, LANGUAGES).record for name in names if name_key(name))
    return [Listed(record.id, "", record) for record in records]


def read_lists(paths: Sequence[Path], decode: Decoder, warn: Callable[[str], None]) -> list[Listed]:
    """In their order. The rows and files of an official list are joined by their ids, and no other rows are."""
    parties: dict[object, Listed] = {}
    for report in map(SourceReport, paths):
        with open_lines(report, decode, lambda _: None) as lines:
            for draft in (draft for draft in read_source(lines, LANGUAGES, report) if draft.is_entity):
                record, official = draft.record, LISTS.get(id_scheme(draft.record.id))
                if not official:
                    parties[len(parties)] = Listed(record.id, report.path.name, record)
                elif record.id in parties:
                    parties[record.id].record.absorb(record)
                else:
                    parties[record.id] = Listed(record.id.partition(":")[2], official, record)
        report.require_records()
        for warning in report.warnings(columns=False):
            warn(warning)
    return [party for party in parties.values() if party.record.name or party.record.weak_aliases]
