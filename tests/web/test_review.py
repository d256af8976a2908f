import sqlite3
from contextlib import closing

import pytest

import samewho


def queue(site, **query):
    return site.api("/review", limit=50, **query)["items"]


def sizes(site):
    return {entity["id"]: entity["document_count"] for entity in site.api("/entities", limit=500)["items"]}


@pytest.fixture
def doubtful(serve, web_store, tmp_path):
    """Clustering was unsure of three of one entity's documents together, of one more, and of one of another's."""
    path = tmp_path / "doubtful.db"
    with closing(sqlite3.connect(web_store)) as original, closing(sqlite3.connect(path)) as store:
        original.backup(store)
        store.executescript("""
            DELETE FROM anchors; DELETE FROM decisions; DELETE FROM joins; UPDATE entities SET decisions = NULL;
            UPDATE members SET confidence = 1, decision = NULL,
                cluster = (SELECT min(summary) FROM members m WHERE m.entity = members.entity);""")
        sql = """UPDATE members SET confidence = ? WHERE summary IN (SELECT s.number FROM summaries s
            JOIN documents d ON d.number = document WHERE spelling = ? AND d.id GLOB ?)"""
        doubts = (0.7, "Inés Barrenechea", "*/1[123]"), (0.75, "Inés Barrenechea", "*/05")
        store.executemany(sql, [*doubts, (0.55, "Corriston Bank", "banker")])
        store.commit()
    return serve(path)


def test_what_affects_most_documents_comes_first(doubtful):
    merges = queue(doubtful, kind="merge")
    assert [(q["confidence"], [side["document_count"] for side in q["sides"]]) for q in merges] == [
        (0.7, [3, 21]),
        (0.55, [1, 23]),
        (0.75, [1, 23]),
    ]
    assert {example["id"] for example in merges[0]["sides"][0]["examples"]} == {"news/11", "news/12", "news/13"}
    assert 'Both are called "Inés Barrenechea".' in merges[0]["for"]
    [miss] = queue(doubtful, kind="miss")
    assert {side["entity"] for side in miss["sides"]} == set(doubtful.ids("Daniel Moreno"))


@pytest.mark.parametrize(
    ("kind", "answer", "more_entities"),
    [("merge", "same", 0), ("merge", "different", 1), ("miss", "same", -1), ("miss", "different", 0)],
)
def test_an_answer_closes_its_question_alone_and_undo_opens_it(doubtful, serve, kind, answer, more_entities):
    before, ids = sizes(doubtful), {q["id"] for q in queue(doubtful)}
    asked = queue(doubtful, kind=kind)[0]["id"]
    assert doubtful.post("/decisions", action=answer, question=asked).status == 200
    assert len(sizes(doubtful)) == len(before) + more_entities
    assert more_entities or sizes(doubtful) == before
    assert {q["id"] for q in queue(doubtful)} == ids - {asked}
    assert doubtful.post("/decisions", action=answer, question=asked).status == 404

    restarted = serve(doubtful.path)
    assert len(queue(restarted)) == len(ids) - 1
    restarted.post("/decisions", action="undo")
    assert sizes(restarted) == before
    assert {q["id"] for q in queue(doubtful)} == ids


@pytest.mark.parametrize(("kind", "answer", "lean"), [("merge", "same", -10), ("miss", "different", 10)])
def test_an_answer_that_moved_nothing_holds_against_a_later_run(doubtful, kind, answer, lean):
    asked = queue(doubtful, kind=kind)[0]
    doubtful.post("/decisions", action=answer, question=asked["id"])
    a, b = (side["examples"][0]["mentions"][0] for side in asked["sides"])
    with samewho.open(doubtful.path) as corpus:
        corpus.add([], lean=lean)
    found = doubtful.api("/explain", first=f"{a['document']}:{a['start']}", second=f"{b['document']}:{b['start']}")
    assert found["together"] == (answer == "same")


def test_the_whole_queue_can_be_answered(demo_site):
    answered = 0
    while questions := demo_site.api("/review")["items"]:
        answer = ("same", "different")[answered % 3 == 0]
        assert demo_site.post("/decisions", action=answer, question=questions[0]["id"]).status == 200
        answered += 1
        assert answered < 100
    assert answered and "Nothing to review" in demo_site.get("/review").text


def test_a_removed_document_takes_its_questions_with_it(doubtful):
    with samewho.open(doubtful.path) as corpus:
        corpus.remove("keeper")
    assert queue(doubtful, kind="miss") == []
