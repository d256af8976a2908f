import json

import pytest

from samewho.core.summary import Context, Summary
from samewho.knowledge import THETA, open_knowledge
from samewho.knowledge.build import build_index
from samewho.lexicon.terms import terms


@pytest.fixture(scope="session")
def places_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(autouse=True)
def own_cache(places_cache, monkeypatch):
    """The gazetteer is built once, and no test can reach the real Wikidata."""
    monkeypatch.setenv("SAMEWHO_CACHE", str(places_cache))
    monkeypatch.setenv("SAMEWHO_OFFLINE", "1")


@pytest.fixture
def summary():
    def make(name, type="LOC", lang="en", **fields):
        fields = {"names": {name: 1}, "sentences": (0,)} | fields
        return Summary(document="d", start=0, lang=lang, chains=(0,), name=name, type=type, **fields)

    return make


@pytest.fixture
def linked():
    """The confident link of the first summary, or None."""

    def link(knowledge, *summaries, text=""):
        found = knowledge.link([Context([terms(text)], list(summaries))])[0][0]
        return found if found and found.confidence >= THETA else None

    return link


@pytest.fixture
def index_of(tmp_path):
    def build(records, name="kb"):
        source = tmp_path / f"{name}.jsonl"
        source.write_text("".join(json.dumps(each) + "\n" for each in records), encoding="utf-8")
        build_index([source], tmp_path / f"{name}.db")
        return str(tmp_path / f"{name}.db")

    return build


@pytest.fixture
def opened():
    bases = []

    def open(*specs):
        bases.append(open_knowledge(specs))
        return bases[-1]

    yield open
    for each in bases:
        each.close()


@pytest.fixture
def item():
    """An item as Wikidata writes it. Properties are given as P31=["Q5"]."""

    def make(id, label, description="", wikis=0, aliases=(), es=None, **claims):
        def statement(property, value):
            value = {"entity-type": "item", "id": value} if value.startswith("Q") else value
            snak = {"snaktype": "value", "property": property, "datavalue": {"value": value}}
            return {"mainsnak": snak, "rank": "normal"}

        labels = {lang: {"language": lang, "value": text} for lang, text in (("en", label), ("es", es)) if text}
        return {
            "type": "item",
            "id": id,
            "labels": labels,
            "descriptions": {"en": {"language": "en", "value": description}} if description else [],
            "aliases": {"en": [{"language": "en", "value": each} for each in aliases]},
            "claims": {key: [statement(key, each) for each in values] for key, values in claims.items()},
            "sitelinks": {f"x{n}wiki" if n else "enwiki": {"title": f"{label} {id}"} for n in range(wikis)},
        }

    return make
