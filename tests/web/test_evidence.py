"""The explorer says only what is so, and says it in a page's words."""

import html
import json
import re
import sqlite3
from contextlib import closing

import pytest

import samewho


@pytest.fixture
def explained(serve, tmp_path):
    """The reasons on two documents that each begin with a name. `facts` are laid over what was found of each."""

    def explain(*documents):
        path = tmp_path / f"{len(list(tmp_path.glob('*.db')))}.db"
        records = [
            {"id": str(n), "text": f"{name} {rest}", "lang": lang, "mentions": [{"start": 0, "end": len(name)}]}
            for n, (name, rest, lang, _) in enumerate(documents)
        ]
        samewho.resolve(records, path, given_mentions=True, kb="none").close()
        with closing(sqlite3.connect(path)) as store:
            sql = """UPDATE summaries SET data = json_patch(data, ?)
                WHERE document = (SELECT number FROM documents WHERE id = ?)"""
            store.executemany(sql, [(json.dumps(document[3]), str(n)) for n, document in enumerate(documents)])
            store.commit()
        found = serve(path).api("/explain", first="0:0", second="1:0")
        return " ".join(found["for"]), " ".join(found["against"])

    return explain


def test_a_knowledge_bases_labels_are_not_passed_off_as_the_documents_words(explained):
    link = {"link": {"id": "uk", "confidence": 0.9, "name": "United Kingdom", "labels": ["Reino Unido", "monarchy"]}}
    first = "Britain", "voted on fishing.", "en", link
    assert explained(first, ("UK", "left.", "en", link)) == ("Both match United Kingdom (uk) in a knowledge base.", "")
    pros, _ = explained(first, ("Britain", "keeps its monarchy and its fishing.", "en", {}))
    assert 'The sentences about them share "fishing".' in pros
    assert 'entry for one and the other\'s sentences share "monarchy".' in pros


def test_a_difference_of_language_is_not_given_as_one_of_work(explained):
    def marta(rest, lang, role, within):
        return "Marta Quillfeather", rest, lang, {"type": "PER", "descriptions": [role], "within": within}

    chief = marta("raised fares.", "en", "chief executive", "Spain")
    pros, cons = explained(chief, marta("subió las tarifas.", "es", "consejera delegada", "España"))
    assert "lines of work differ" not in cons and "in two languages" in cons and "Both are called" in pros
    _, cons = explained(chief, marta("saved a penalty.", "en", "goalkeeper", "Spain"))
    assert "lines of work differ" in cons and "two languages" not in cons


def test_a_question_shows_the_name_in_doubt_first(serve, tmp_path):
    text = f"Moreno kept goal. {'The rain fell all day. ' * 20}Daniel Moreno left."
    mentions = [{"start": 0, "end": 6, "type": "PER"}, {"start": len(text) - 19, "end": len(text) - 6, "type": "PER"}]
    other = {"text": "Daniel Moreno sells fish.", "mentions": [{"start": 0, "end": 13, "type": "PER"}]}
    records = [{"id": "a", "text": text, "mentions": mentions}, {"id": "b"} | other]
    samewho.resolve(records, tmp_path / "a.db", given_mentions=True, lang="en", lean=-10).close()
    site = serve(tmp_path / "a.db")
    [question] = site.api("/review")["items"]
    examples = [side["examples"][0] for side in question["sides"]]
    assert sorted(len(example["passages"]) for example in examples) == [1, 2]
    assert all("Daniel Moreno" in example["passages"][0] for example in examples)
    assert site.get("/review").text.count("<mark>Daniel Moreno</mark>") == 2


def test_the_lines_of_minutes_stay_lines(serve, tmp_path):
    lines = [
        "Present",
        "Daniel Moreno, finance director of the Bank of Corriston",
        "Maria Sandoval, secretary to the board and acting treasurer",
        "Osric Pellingham, auditor",
    ]
    text = "\n".join(lines)
    mentions = [{"start": text.index("Maria"), "end": text.index(", secretary"), "type": "PER"}]
    record = {"id": "minutes", "text": text, "lang": "en", "mentions": mentions}
    samewho.resolve([record], tmp_path / "minutes.db", given_mentions=True).close()
    site = serve(tmp_path / "minutes.db")
    for path in ("/document?id=minutes", f"/entities/{site.ids('Maria Sandoval')[0]}"):
        assert text in re.sub("<[^>]*>", "", site.get(path).text)


def test_explain_gives_the_chance_of_a_pronouns_link(linked):
    found = linked.api("/explain", first="bakery:0", second="bakery:50")
    assert '"Her" (50) was linked to "She" (30) with a chance of 0.96.' in found["for"]
    assert found["against"] == ['"She" (30) was linked to "Ilse Varnhagen" (0) with a chance of 0.57.']
    assert "holds no chance" in linked.get("/link", document="prize", start=42, end=45).text


def test_pages_show_no_commands_ids_or_iso_times(site):
    def words(reply):
        return html.unescape(re.sub("<[^>]*>", "", reply.text))

    ids = site.ids("Daniel Moreno")
    merged = site.post("/decisions", action="merge", entities=ids).json
    site.post("/decisions", action="split", entities=ids[:1], documents=["keeper"])
    refused = site.submit("/decisions", action="undo", decision=merged["number"])
    missing = site.submit("/decisions", action="split", entities=ids[0], states=site.state(ids[0]), documents="x")
    assert "builds on decision" in words(refused) and "no document with the id" in words(missing)
    for reply in (refused, missing, site.get("/decisions"), site.get("/link", document="banker", start=0, end=13)):
        assert not re.search(rf"{'|'.join(ids)}|\dT\d|samewho show", words(reply))


def test_the_first_page_says_that_links_can_be_wrong_and_that_review_waits(doubtful):
    page = doubtful.get("/").text
    assert "some will be wrong" in page and "4 questions in Review" in page


@pytest.mark.slow
def test_a_failed_download_says_why_on_its_page(site):
    reply = site.get("/download", format="html", table="entities")
    assert reply.status == 400 and all(words in reply.text for words in ("holds no single table", "Resolved text"))
