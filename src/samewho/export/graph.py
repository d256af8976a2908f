"""GraphML: entities as nodes, and an edge between two that occur in one document."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import combinations, groupby
from xml.sax.saxutils import escape, quoteattr

from samewho.core import Document, Entity

# A document with more entities is a book or a register, whose far ends have nothing to do with each other. Linking
# them all would also take quadratic time. There each mention is linked to the next few only.
MOST_LINKED = 200
NEIGHBOURS = 10

# Gephi shows the attribute that is called "label".
_NODE_KEYS = {
    "label": "string",
    "name": "string",
    "type": "string",
    "kb_id": "string",
    "description": "string",
    "document_count": "int",
    "mention_count": "int",
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def co_occurring(document: Document) -> Iterable[tuple[str, str]]:
    """Each pair once, in alphabetical order."""
    mentioned = [id for id, _ in groupby(mention.entity for mention in document.mentions if mention.entity)]
    if len(distinct := set(mentioned)) <= MOST_LINKED:
        return combinations(sorted(distinct), 2)
    near = ((a, b) for n, a in enumerate(mentioned) for b in mentioned[n + 1 : n + 1 + NEIGHBOURS] if a != b)
    return {(min(pair), max(pair)) for pair in near}


def _node(entity: Entity) -> str:
    values = ((key, getattr(entity, "name" if key == "label" else key)) for key in _NODE_KEYS)
    data = "".join(
        f'<data key="{key}">{escape(_NOT_XML.sub(" ", str(value)))}</data>' for key, value in values if value
    )
    return f"<node id={quoteattr(entity.id)}>{data}</node>\n"


def graphml(entities: Iterable[Entity], documents: Iterable[Document]) -> Iterator[str]:
    """An edge's weight is the number of documents that link its ends."""
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for key, kind in _NODE_KEYS.items():
        yield f'<key id="{key}" for="node" attr.name="{key}" attr.type="{kind}"/>\n'
    yield '<key id="weight" for="edge" attr.name="weight" attr.type="int"/>\n<graph edgedefault="undirected">\n'
    yield from map(_node, entities)
    # A nameless database is a temporary file, so the pairs need not fit in memory.
    with closing(sqlite3.connect("")) as scratch:
        scratch.execute("CREATE TABLE pairs (a, b)")
        scratch.executemany("INSERT INTO pairs VALUES (?, ?)", (p for d in documents for p in co_occurring(d)))
        for a, b, weight in scratch.execute("SELECT a, b, count(*) FROM pairs GROUP BY a, b"):
            yield f'<edge source={quoteattr(a)} target={quoteattr(b)}><data key="weight">{weight}</data></edge>\n'
    yield "</graph>\n</graphml>\n"
