"""Live Wikidata. Names leave the machine, and nothing else of a document does."""

import json
import logging
import math
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from samewho.core import LANGUAGES, InputError
from samewho.knowledge.api import Api, ServiceError, contact
from samewho.knowledge.cache import cache_file, one_process_at_a_time
from samewho.knowledge.index import FORMAT, TOP_K
from samewho.knowledge.record import ANY_LANGUAGE, Record, dump_json, id_scheme, name_key
from samewho.knowledge.sources.draft import DraftRecord, nearest_root
from samewho.knowledge.sources.wikidata import ROOTS, read_item

_URL = "https://www.wikidata.org/w/api.php"
# The API's limit for one request.
_MOST_IDS = 50
_MOST_PAGES = 3
_LONGEST_NAME = 250
_FRESH_SECONDS = 30 * 24 * 3600
# After a failure the service is left alone for this long, so that a run does not wait on it name by name.
_REST_SECONDS = 300

log = logging.getLogger("samewho")


def advise_on_contact() -> None:
    """The figures are those of mediawiki.org's "Wikimedia APIs/Rate limits" in 2026."""
    if not (contact() or os.environ.get("SAMEWHO_OFFLINE") or os.environ.get("SAMEWHO_WIKIDATA_API")):
        log.warning(
            "Wikimedia allows about 10 requests a minute without a contact address and 200 with one, and each new "
            "name takes a request; set SAMEWHO_CONTACT to your e-mail address or web site"
        )


class LiveWikidata:
    name = "wikidata"
    curated = False

    def __init__(self, sleep: Callable[[float], None] = time.sleep, clock: Callable[[], float] = time.time) -> None:
        self._api, self._clock = Api(os.environ.get("SAMEWHO_WIKIDATA_API") or _URL, sleep), clock
        self._rest_until, self._gave_less = 0.0, False
        try:
            self._path = cache_file(f"wikidata-{FORMAT}-{zlib.crc32(self._api.url.encode()):08x}.db")
            self._db = sqlite3.connect(self._path, timeout=60, check_same_thread=False)
            self._db.execute("CREATE TABLE IF NOT EXISTS reply (key TEXT PRIMARY KEY, time REAL, data TEXT)")
        except (OSError, sqlite3.DatabaseError) as error:
            raise InputError(
                f"cannot use the cache of Wikidata's replies ({error}); set SAMEWHO_CACHE to a writable folder"
            ) from error

    def _cached(self, key: str) -> Any:
        """None if it is absent or stale."""
        fresh = self._clock() - _FRESH_SECONDS
        row = self._db.execute("SELECT data FROM reply WHERE key = ? AND time > ?", (key, fresh)).fetchone()
        return row and json.loads(row[0])

    def _keep(self, replies: dict[str, Any]) -> None:
        with self._db:
            rows = ((key, self._clock(), dump_json(data)) for key, data in replies.items())
            self._db.executemany("INSERT OR REPLACE INTO reply VALUES (?, ?, ?)", rows)

    def _get(self, **parameters: str | int) -> dict[str, Any]:
        if os.environ.get("SAMEWHO_OFFLINE"):
            raise ServiceError("SAMEWHO_OFFLINE is set")
        with one_process_at_a_time(self._path):
            return self._api.get(**parameters)

    def _search(self, name: str, lang: str) -> list[str]:
        """The items whose label or alias is the name. The API lists those first, and then names that begin with it."""
        key = f"search {lang} {name_key(name)}"
        if (ids := self._cached(key)) is not None:
            return list(ids)
        ids = []
        more: dict[str, int] = {}
        for _ in range(_MOST_PAGES):
            reply = self._get(
                action="wbsearchentities", search=name, language=lang, uselang=lang, type="item", limit=TOP_K, **more
            )
            hits = reply["search"]
            exact = [hit["id"] for hit in hits if name_key(hit["match"]["text"]) == name_key(name)]
            ids += exact
            if len(exact) < len(hits) or "search-continue" not in reply:
                break
            more = {"continue": reply["search-continue"]}
        self._keep({key: ids})
        return list(ids)

    def _items(self, ids: Iterable[str]) -> dict[str, DraftRecord]:
        """By the id asked for, which after a redirect is not the item's own. Missing items are left out."""
        found = {id: self._cached(f"item {id}") for id in ids}
        wanted = [id for id, data in found.items() if data is None]
        for start in range(0, len(wanted), _MOST_IDS):
            fetched = self._fetch(wanted[start : start + _MOST_IDS])
            self._keep({f"item {id}": data for id, data in fetched.items()})
            found |= fetched
        return {id: DraftRecord.from_json(data) for id, data in found.items() if data}

    def _fetch(self, ids: list[str]) -> dict[str, list[Any]]:
        try:
            reply = self._get(
                action="wbgetentities",
                ids="|".join(ids),
                props="labels|aliases|descriptions|claims|sitelinks",
                languages="|".join([*LANGUAGES, ANY_LANGUAGE]),
                redirects="yes",
            )
        except ServiceError as error:
            if error.code != "no-such-entity":
                raise
            # One bad id fails the whole request, and the error does not always say which.
            if len(ids) == 1:
                return {ids[0]: []}
            first = [error.id] if error.id in ids else ids[: len(ids) // 2]
            return self._fetch(first) | self._fetch([id for id in ids if id not in first])
        items = reply["entities"]
        items |= {item["redirects"]["from"]: item for item in items.values() if "redirects" in item}
        drafts = {id: id in items and "missing" not in items[id] and read_item(items[id], LANGUAGES) for id in ids}
        return {id: draft.as_json() if draft else [] for id, draft in drafts.items()}

    def _records(self, ids: Iterable[str]) -> dict[str, Record]:
        drafts = {id: draft for id, draft in self._items(ids).items() if draft.is_entity and draft.record.name}
        others = self._items(id for draft in drafts.values() for id in draft.category_ids + draft.title_ids)
        classes = list(dict.fromkeys(id for draft in drafts.values() for id in draft.classes))

        def parents(level: Sequence[str]) -> list[str]:
            return [parent for draft in self._items(level).values() for parent in draft.parents]

        def label(id: str) -> str:
            return others[id].record.name if id in others else ""

        # The first levels of the hierarchy settle most classes, and cost a request or two for the whole batch.
        level = classes
        for _ in range(2):
            level = parents([id for id in dict.fromkeys(level) if id not in ROOTS])
        distances = {id: nearest_root(id, ROOTS, parents) for id in classes}
        return {id: draft.finish(label, distances.get) for id, draft in drafts.items()}

    def _look_up(self, names: Iterable[tuple[str, str]]) -> None:
        """Puts each name's records in the cache. A failure leaves no mark there."""
        keys = {f"name {lang} {name_key(name)}": (name, lang) for name, lang in names if _may_send(name)}
        wanted = {key: query for key, query in keys.items() if self._cached(key) is None}
        if not wanted:
            return
        if self._clock() < self._rest_until:
            self._gave_less = True
            return
        try:
            found = {key: self._search(*query) for key, query in wanted.items()}
            records = self._records(id for ids in found.values() for id in ids)
        except (ServiceError, sqlite3.OperationalError, LookupError, TypeError, AttributeError) as error:
            cause = error if isinstance(error, ServiceError | sqlite3.Error) else "its reply has an unknown shape"
            log.warning("Wikidata did not answer (%s); going on without it for the names that are not cached", cause)
            self._rest_until = self._clock() + max(_REST_SECONDS, getattr(error, "wait", 0))
            self._gave_less = True
            return
        for key, ids in found.items():
            bearers = {records[id].id: records[id] for id in ids if id in records}.values()
            self._keep({key: [each.as_json() for each in sorted(bearers, key=lambda each: -each.popularity)]})

    def prepare(self, names: Iterable[tuple[str, str]]) -> bool:
        gave_less, self._gave_less = self._gave_less, False
        self._look_up(names)
        return gave_less

    def _bearers(self, name: str, lang: str) -> list[Record]:
        self._look_up([(name, lang)])
        return list(map(Record.from_json, self._cached(f"name {lang} {name_key(name)}") or ()))

    def named(self, name: str, lang: str) -> list[Record]:
        return self._bearers(name, lang)[:TOP_K]

    def search(self, name: str, lang: str, descriptions: Sequence[str] = ()) -> list[Record]:
        """Descriptions are the document's own words, so they stay here and every bearer is ranked by them later."""
        return self._bearers(name, lang) if descriptions else []

    def identified(self, key: str) -> Record | None:
        """Only by an item's id, and only from the cache."""
        data = self._cached(f"item {key}") if id_scheme(key) == "Q" else None
        return DraftRecord.from_json(data).record if data else None

    def fame(self, record: Record) -> float:
        return math.log10(1 + record.popularity)

    def close(self) -> None:
        self._db.close()


def _may_send(name: str) -> bool:
    return bool(name_key(name)) and len(name) <= _LONGEST_NAME
