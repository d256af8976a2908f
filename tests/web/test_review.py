import sqlite3
from contextlib import closing

import pytest

import samewho


def queue(site, **query):
    return site.api("/review", limit=50, **query)["items"]


def sizes(site):
    return {entity["id"]: entity["document_count"] for entity in site.api("/entities", limit=500)["items"]}


def test_what_affects_most_documents_comes_first(doubtful):
    merges = queue(doubtful, kind="merge")
    assert [(q["confidence"], [side["document_count"] for side in q["sides"]]) for q in merges] == [
        (0.7, [3, 21]),
        (0.55, [1, 23]),
        (0.75, [1, 23]),
    ]
    assert {example["id"] for example in merges[0]["sides"][0]["examples"]} == {"news/11", "news/12", "news/13"}
    assert 'Both are called "Inés Barrenechea".' in " ".join(merges[0]["for"])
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


def test_the_whole_queue_can_be_answered_and_stays_empty(doubtful, serve):
    answered = 0
    while questions := doubtful.api("/review")["items"]:
        answer = ("same", "different")[answered % 3 == 0]
        assert doubtful.post("/decisions", action=answer, question=questions[0]["id"]).status == 200
        answered += 1
        assert answered < 100
        assert queue(doubtful) == queue(serve(doubtful.path))
    page = doubtful.get("/review").text
    assert "Nothing to review" in page and f"{answered} answered" in page and answered >= 4


def test_of_a_doubtful_join_the_smaller_side_is_asked_about(doubtful, serve):
    with closing(sqlite3.connect(doubtful.path)) as store:
        sql = "SELECT summary, cluster FROM members WHERE confidence = 0.55"
        owner, cluster = store.execute(sql).fetchone()
        store.execute("UPDATE members SET confidence = 1")
        store.execute("UPDATE members SET cluster = summary WHERE summary = ?", [owner])
        store.execute("INSERT INTO joins VALUES (?, ?, 0.79)", [cluster, owner])
        store.commit()
    [question] = queue(serve(doubtful.path), kind="merge")
    assert (question["confidence"], [side["document_count"] for side in question["sides"]]) == (0.79, [1, 23])


@pytest.mark.parametrize("skipped", range(3))
def test_an_answer_holds_for_the_entities_that_now_have_its_mentions(serve, tmp_path, skipped):
    mentions = [{"start": 0, "end": 10, "type": "PER"}]
    texts = [f"John Smith {verb}." for verb in ("sang opera", "kept goal", "sold fish")]
    records = [{"id": text, "text": text, "lang": "en", "mentions": mentions} for text in texts]
    samewho.resolve(records, tmp_path / "smiths.db", given_mentions=True, lean=-10).close()
    site = serve(tmp_path / "smiths.db")
    asked = queue(site)[skipped]
    site.post("/decisions", action="different", question=asked["id"])
    apart = [side["entity"] for side in asked["sides"]]
    [third] = set(site.ids("John Smith")) - set(apart)
    for one in apart:
        assert site.post("/decisions", action="merge", entities=[one, third]).status == 200
        assert queue(site) == queue(serve(site.path)) == []
        site.post("/decisions", action="undo")


def test_an_undo_brings_its_question_back_after_a_restart(doubtful, serve):
    [asked] = queue(doubtful, kind="miss")
    number = doubtful.post("/decisions", action="same", question=asked["id"]).json["number"]
    restarted = serve(doubtful.path)
    undone = restarted.submit("/review", action="undo", decision=number)
    assert f'name="question" value="{asked["id"]}"' in restarted.get(undone.headers["Location"]).text


def test_a_removed_document_takes_its_questions_with_it(doubtful):
    with samewho.open(doubtful.path) as corpus:
        corpus.remove("keeper")
    assert queue(doubtful, kind="miss") == []
