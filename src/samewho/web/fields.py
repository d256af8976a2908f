"""What a request gives, in its query, its form or its JSON, checked one field at a time."""

import json
from collections.abc import Mapping
from typing import Any, Self
from urllib.parse import parse_qs

from starlette.exceptions import HTTPException
from starlette.requests import Request

from samewho.core import InputError
from samewho.corpus.correction import Correction
from samewho.query import entities
from samewho.query.passages import Search
from samewho.read.decoding import storable
from samewho.store import Store
from samewho.web.explorer import Explorer

_LARGEST = 10**12


def explorer_of(request: Request) -> Explorer:
    explorer: Explorer = request.app.state.explorer
    return explorer


class Fields:
    def __init__(self, values: Mapping[str, Any]) -> None:
        self._values = {name: v if isinstance(v, list) else [v] for name, v in values.items() if v is not None}

    @classmethod
    def of_query(cls, request: Request) -> Self:
        return cls(parse_qs(request.scope["query_string"].decode(errors="replace")))

    @classmethod
    def of_form(cls, request: Request) -> Self:
        return cls(parse_qs(request.scope["body"].decode(errors="replace")))

    @classmethod
    def of_json(cls, request: Request) -> Self:
        if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            raise HTTPException(415, "the body is not marked as JSON; send Content-Type: application/json")
        try:
            values = json.loads(request.scope["body"])
        except (ValueError, RecursionError) as error:
            raise InputError(f"the body is not JSON ({error}); send one object") from error
        if not isinstance(values, dict):
            raise InputError("the body is not a JSON object; send one")
        return cls(values)

    def texts(self, name: str) -> list[str]:
        values = self._values.get(name, [])
        for value in (value for value in values if not isinstance(value, str)):
            raise InputError(f"{name} holds {value!r:.40}, which is not a string; give text")
        return list(map(storable, values))

    def text(self, name: str, default: str = "") -> str:
        return next(iter(self.texts(name)), default)

    def number(self, name: str, default: int = 0, least: int = 0, most: int = _LARGEST) -> int:
        value = str(next(iter(self._values.get(name, [])), default))
        if name in self._values and not (value.isdecimal() and len(value) < 20 and least <= int(value) <= most):
            raise InputError(f"{name} is {value!r:.40}; give a whole number from {least} to {most:,}")
        return int(value)

    def flag(self, name: str) -> bool:
        """JSON's true, or a form's "1"."""
        value = next(iter(self._values.get(name, [])), False)
        if not isinstance(value, bool) and value != "1":
            raise InputError(f"{name} is {value!r:.40}; give true or false")
        return bool(value)

    def search(self, store: Store) -> Search:
        """An entity is given by its id or its name."""
        ids = [entities.by_id_or_name(store, key)[0].id for key in self.texts("entity")]
        filters = {name: self.text(name) for name in ("since", "until", "source")}
        return Search(query=self.text("search"), entities=list(dict.fromkeys(ids)), **filters)

    def correction(self) -> Correction:
        return Correction(
            action=self.text("action"),
            entities=self.texts("entities"),
            documents=self.texts("documents"),
            name=self.text("name"),
            type=self.text("type"),
            mention=self.text("mention"),
            chain=self.flag("chain"),
            new=self.flag("new"),
            nobody=self.flag("nobody"),
            hit=self.text("hit"),
            question=self.text("question"),
            decision=self.number("decision", least=1) or None,
            author=self.text("author"),
            note=self.text("note") or None,
            seen=self.texts("states") if "states" in self._values else None,
        )
