"""The lists that have been uploaded. They stay in the server's memory, and not in the store."""

import secrets
import tempfile
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from samewho.core import InputError, NotFoundError
from samewho.core.findings import Party
from samewho.knowledge.watch_lists import Listed, of_names, read_lists
from samewho.query import screening
from samewho.query.paging import Page
from samewho.read.decoding import text_stream
from samewho.store import Store

# The server keeps the latest so many.
KEPT = 8
VIEWS = ("new", "reviewed", "none", "all")


@dataclass(slots=True)
class Screening:
    id: str
    title: str
    parties: list[Listed]
    warnings: list[str]
    # The matches, and the state of the store in which they were found.
    _matches: list[list[screening.Match]] = field(default_factory=list)
    _state: object = None
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def answers(self, store: Store, *, reviewed: bool) -> list[Party]:
        """Without passages. Names are compared again only if the entities have changed."""
        with self._lock:
            if (state := screening.state_of_entities(store)) != self._state:
                self._matches, self._state = screening.find_matches(store, self.parties), state
            found, given = zip(self.parties, self._matches, strict=True), screening.verdicts(store)
            return [screening.answer(store, party, matches, given, reviewed=reviewed) for party, matches in found]

    def page(self, store: Store, view: str, offset: int, limit: int) -> tuple[Page[Party], dict[str, int]]:
        """The best hits first, and how many parties each view has."""
        if view not in VIEWS:
            raise InputError(f"{view!r:.40} is not a view; use one of {', '.join(VIEWS)}")
        everyone = self.answers(store, reviewed=True)
        views = {
            "new": screening.only(everyone, reviewed=False),
            "reviewed": screening.only(everyone, reviewed=True),
            "none": [party for party in everyone if not party.hits],
            "all": everyone,
        }
        shown = [screening.with_passages(store, party) for party in views[view][offset : offset + limit]]
        return Page(shown, len(views[view]), offset, limit), {name: len(found) for name, found in views.items()}


class Screenings:
    def __init__(self) -> None:
        self._kept: dict[str, Screening] = {}

    def latest_first(self) -> list[Screening]:
        return list(self._kept.values())[::-1]

    def get(self, id: str) -> Screening:
        if found := self._kept.get(id):
            return found
        raise NotFoundError("that list is no longer in the explorer's memory; upload it again, and your verdicts hold")

    def add(self, files: Sequence[tuple[str, bytes]], names: Sequence[str]) -> Screening:
        """Each file comes with its name."""
        warnings: list[str] = []
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, str(n), _file_name(name)) for n, (name, _) in enumerate(files)]
            for path, (_, content) in zip(paths, files, strict=True):
                path.parent.mkdir()
                path.write_bytes(content)
            try:
                parties = [*read_lists(paths, text_stream, warnings.append), *of_names(names)]
            except InputError as error:
                raise InputError(_without_folders(str(error), paths)) from error
        if not parties:
            raise InputError("there is nobody to look for; choose a file, or type some names")
        title = ", ".join([path.name for path in paths] + ["Your names"] * any(names))
        added = Screening(secrets.token_hex(8), title, parties, [_without_folders(each, paths) for each in warnings])
        self._kept = {each.id: each for each in [*self._kept.values(), added][-KEPT:]}
        return added


def _file_name(given: str) -> str:
    name = "".join(c for c in PurePosixPath(given.replace("\\", "/")).name if c.isalnum() or c in " ._-()")
    return name[-60:].strip(". ") or "list"


def _without_folders(message: str, paths: Sequence[Path]) -> str:
    for path in paths:
        message = message.replace(str(path), path.name)
    return message
