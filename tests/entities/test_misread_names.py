"""Names from OCR's text. The mentions are given, so that nothing here depends on what the encoder finds."""

import re

import pytest

import samewho

pytestmark = pytest.mark.slow

STORY = "[{}], the finance chief of Pellam Foods, approved the Cyprus transfer to Corriston Bank."


def record(id, marked, *, scanned=False):
    spans = [(m.start() - 2 * n, m.end() - 2 * n - 2) for n, m in enumerate(re.finditer(r"\[.*?\]", marked))]
    mentions = [{"start": start, "end": end, "type": "PER", "kind": "name"} for start, end in spans]
    pages = {"page_starts": [0], "ocr_pages": [1]} if scanned else {}
    return {"id": id, "text": re.sub(r"[][]", "", marked), "lang": "en", "mentions": mentions, **pages}


def resolve(records, store):
    return samewho.resolve(records, store, given_mentions=True)


def entities(corpus):
    return sorted((entity.name, entity.document_count) for entity in corpus.entities)


def test_a_slip_joins_its_twin_only_in_text_from_ocr(tmp_path):
    twins = {"Priya Raman": "Priya Rarnan", "Tom Kessler": "Tom Kess1er", "Ilse Varnhagen": "llse Vamhagen"}
    twins |= {"Wendell": "Wendcll", "Claudio Dworak": "Claudio Dvvorak"}
    for n, (right, slip) in enumerate(twins.items()):
        scans = [record(id, f"{STORY.format(slip)} Page {id}.", scanned=True) for id in "ab"]
        with resolve([*scans, record("c", STORY.format(right))], tmp_path / f"{n}.db") as corpus:
            assert entities(corpus) == [(right, 3)]
    typed = [record(name, STORY.format(name)) for name in ("Wendcll", "Wendell")]
    with resolve(typed, tmp_path / "typed.db") as corpus:
        assert len(corpus.entities) == 2


def test_a_listed_name_is_no_slip(tmp_path):
    records = [record("a", STORY.format("Marla"), scanned=True), record("b", STORY.format("Maria"))]
    with resolve(records, tmp_path / "s.db") as corpus:
        assert entities(corpus) == [("Maria", 1), ("Marla", 1)]


def test_a_misread_surname_joins_the_full_name_in_its_document(tmp_path):
    marked = f"{STORY.format('Priya Raman')} Later [Rarnan] resigned."
    with resolve([record("a", marked, scanned=True)], tmp_path / "s.db") as corpus:
        assert entities(corpus) == [("Priya Raman", 1)]


def test_the_twin_may_come_later_and_may_go(tmp_path):
    with resolve([record("a", STORY.format("Wendcll"), scanned=True)], tmp_path / "s.db") as corpus:
        corpus.add([record("b", STORY.format("Wendell"))], given_mentions=True)
        assert entities(corpus) == [("Wendell", 2)]
        corpus.remove("b")
        assert entities(corpus) == [("Wendcll", 1)]
        corpus.add([record("b", STORY.format("Wendell")), record("c", STORY.format("Wendcll"))], given_mentions=True)
        assert entities(corpus) == [("Wendcll", 2), ("Wendell", 1)]


def test_a_misread_namesake_goes_where_the_right_name_would(tmp_path):
    cricket = "[{}] bowled forty overs for Yorkshire at Headingley, and took six wickets against Lancashire."
    others = [
        record(f"{id}{n}", f"{text.format('John Smith')} Page {n}.")
        for id, text in (("a", STORY), ("b", cricket))
        for n in range(2)
    ]
    groups = []
    for name in ("John Smith", "John Srnlth"):
        with resolve([*others, record("c", cricket.format(name), scanned=True)], tmp_path / f"{name}.db") as corpus:
            entity = {d.id: d.mentions[0].entity for d in corpus.documents}
        groups.append({id for id in entity if entity[id] == entity["c"]})
    assert groups == [{"b0", "b1", "c"}] * 2
