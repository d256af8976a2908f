"""FollowTheMoney's entities, as Aleph and OpenSanctions publish them: in JSON Lines, or in the simple table."""

import csv
from collections.abc import Mapping
from typing import Any

from samewho.knowledge.sources.draft import DraftRecord, roots
from samewho.knowledge.sources.sanctions import party

# Only these schemata are someone or something with a name. A Sanction or an Address has one too, and is left out.
_TYPES = roots(PER="Person", ORG="Organization Company PublicBody", MISC="Vessel Airplane Vehicle")
_UNTYPED = "LegalEntity"
SIMPLE_COLUMNS = {"id", "schema", "name", "aliases"}


def is_entity(data: Mapping[str, Any]) -> bool:
    return isinstance(data.get("schema"), str) and isinstance(data.get("properties"), dict)


def read_entity(data: Mapping[str, Any]) -> DraftRecord | None:
    def values(*properties: str) -> list[str]:
        found = (data["properties"].get(name, []) for name in properties)
        return [
            value for each in found for value in ([each] if isinstance(each, str) else each) if isinstance(value, str)
        ]

    if data["schema"] not in (*_TYPES, _UNTYPED):
        return None
    parts = " ".join(name for part in ("firstName", "lastName") for name in values(part)[:1])
    names = values("name", "alias", "previousName") or [parts or data.get("caption") or ""]
    name = data["caption"] if data.get("caption") in names else names[0]
    if not name:
        raise ValueError("it has no name")
    about = [*values("position")[:1], *(f"born {day}" for day in values("birthDate")[:1]), *values("nationality")[:2]]
    others = [other for other in names if other != name]
    return party(str(data["id"]), _TYPES.get(data["schema"]), name, others, weak=values("weakAlias"), about=about)


def read_simple_row(row: Mapping[str, str]) -> DraftRecord:
    """A cell of several values is itself CSV, with semicolons. Every row is a target, whatever its schema."""

    def values(column: str) -> list[str]:
        return next(csv.reader([" ".join(row.get(column, "").split())], delimiter=";"), [])

    if not row.get("name"):
        raise ValueError("it has no name")
    type = None if row.get("schema") == _UNTYPED else _TYPES.get(row.get("schema", ""), "MISC")
    about = [*(f"born {day}" for day in values("birth_date")[:1]), *values("countries")[:2], *values("dataset")[:1]]
    return party(row["id"], type, row["name"], values("aliases"), about=about)
