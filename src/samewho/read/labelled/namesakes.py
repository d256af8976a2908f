"""The people of each name, as `samewho namesakes --json` prints them: a name a line."""

import json
from pathlib import Path

from samewho.read.labelled.lines import bad_line, numbered_lines

_FORM = '{"name": "...", "people": [{"documents": ["id", ...]}, ...]}'


def read_namesakes(path: Path) -> dict[str, list[list[str]]]:
    found: dict[str, list[list[str]]] = {}
    for number, line in ((number, line) for number, line in numbered_lines(path) if line.strip()):
        try:
            record = json.loads(line)
            name, people = record["name"], [person["documents"] for person in record["people"]]
        except (ValueError, RecursionError, LookupError, TypeError):
            name, people = None, []
        if not (isinstance(name, str) and all(isinstance(documents, list) for documents in people)):
            raise bad_line(path, number, f"this is not {_FORM}. Write each name so, on a line of its own")
        if name in found:
            raise bad_line(path, number, f"{name!r:.60} has a line already. Give each name once")
        found[name] = [list(map(str, documents)) for documents in people]
    return found
