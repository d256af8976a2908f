import json
import shutil
import sqlite3
from contextlib import closing, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import samewho
from samewho.core import InputError, NotFoundError
from samewho.core.decisions import Constraint
from samewho.entities.constraints import constrain

MARISOL, JENNY, ILSE = "Marisol Halloran", "Jenny Halloran", "Ilse Varnhagen"


def documents(entity):
    return sorted({mention.document for mention in entity.mentions})


def test_a_merge_outlasts_an_addition_and_can_be_undone():
    corpus = samewho.resolve([f"{MARISOL} leads Pellam Foods.", f"{JENNY} opened a bakery."])
    before = {e.name: e.id for e in corpus.entities}
    merged = corpus.merge(MARISOL, JENNY)
    ids = {e.id for e in corpus.entities}
    corpus.add("Pellam Foods promoted Ravi Menzies.")

    assert [e.name for e in corpus.entities if e.id not in ids] == ["Ravi Menzies"]
    assert ids < {e.id for e in corpus.entities}
    assert corpus.entity(before[MARISOL]) == corpus.entity(before[JENNY]) == corpus.entity(merged.id)
    assert set(corpus.entity(merged.id).aliases) == {MARISOL, JENNY}
    corpus.undo()
    assert {e.name: e.id for e in corpus.entities if e.name != "Ravi Menzies"} == before


def test_the_larger_part_keeps_the_id(corpus):
    large, small = corpus.entity(MARISOL).id, corpus.entity(JENNY).id
    assert corpus.merge(small, large).id == large
    parted = corpus.split(large, "y1", "y2", "y3")
    assert (parted.id, documents(parted)) == (large, ["y1", "y2", "y3"])
    assert corpus.entity(JENNY).id != large


def test_between_as_many_documents_the_part_with_more_mentions_keeps_the_id(corpus):
    ilse = corpus.entity(ILSE).id
    corpus.add({"id": "v2", "text": "Ilse Varnhagen spoke. Ilse Varnhagen sat down. Ilse Varnhagen left."}, lean=8)
    assert corpus.split(ilse, "v2").id == ilse


@pytest.mark.parametrize(
    "decide",
    [
        lambda corpus: corpus.merge(MARISOL, JENNY, ILSE),
        lambda corpus: corpus.split(MARISOL, "y1"),
        lambda corpus: corpus.split(MARISOL, ["y2", "y3"]),
        lambda corpus: corpus.rename(ILSE, "Dr I. Varnhagen-Holt"),
        lambda corpus: corpus.reject("Pellam Foods"),
    ],
)
def test_a_decision_outlasts_every_run_and_undo_restores_all(corpus, news, state, check, decide):
    before = state(corpus)
    decide(corpus)
    after = state(corpus)
    assert after != before
    for options in ({"recluster": True}, {"lean": 0.1}, {"theta": 0.99}):
        corpus.add(news, **options)
        assert state(corpus) == after
    corpus.add([record | {"text": "Late news.\n\n" + record["text"]} for record in news])
    check(corpus)
    assert state(corpus)[0] == after[0]
    corpus.add(news)
    corpus.undo()
    assert state(corpus) == before


def test_later_documents_follow_a_decision(corpus):
    corpus.merge(MARISOL, JENNY)
    corpus.rename(MARISOL, "Y. Halloran")
    corpus.reject("Corvane Institute")
    jenny = corpus.decisions[0].description.split("[")[-1].rstrip("]")
    texts = [f"Jenny Halloran opened a bakery{end}." for end in ("", " today", " there", " at last")]
    corpus.add([*texts, {"id": "c", "text": "Ilse Varnhagen left the Corvane Institute."}])

    assert (corpus.entity(jenny).name, corpus.entity(jenny).document_count) == ("Y. Halloran", 8)
    assert [(m.entity, m.decision) for m in corpus.document("c").mentions if "Corvane" in m.text] == [(None, 3)]
    for _ in range(3):
        corpus.undo()
    assert (corpus.entity(jenny).id, corpus.entity(jenny).document_count) == (jenny, 5)
    assert corpus.entity("Corvane Institute").document_count == 3


def test_after_a_split_a_new_document_goes_to_the_side_that_it_is_like():
    texts = {
        "a": "Ilse Varnhagen of the Corvane Institute studies glaciers and polar ice.",
        "b": "Ilse Varnhagen of the Tarn Opera sang arias and cantatas.",
    }
    corpus = samewho.resolve([{"id": id, "text": text} for id, text in texts.items()], lean=8)
    singer = corpus.split(ILSE, "b")
    corpus.add({"id": "c", "text": "At the Tarn Opera, Ilse Varnhagen sang cantatas and arias again."})
    corpus.add({"id": "d", "text": "Polar glaciers melt, said Ilse Varnhagen of the Corvane Institute."})
    assert sorted(map(documents, corpus.search(ILSE))) == [["a", "d"], ["b", "c"]]
    assert documents(corpus.entity(singer.id)) == ["b", "c"]


def test_a_decision_passes_to_a_follower_when_its_document_is_removed(corpus):
    merged = corpus.merge(MARISOL, JENNY)
    corpus.add({"id": "j2", "text": "Jenny Halloran opened a bakery today."})
    corpus.remove("j1")
    assert documents(corpus.entity(merged.id)) == ["j2", "y1", "y2", "y3"]


def test_a_contradiction_says_so_and_the_later_decision_holds(corpus, caplog):
    merged = corpus.merge(MARISOL, JENNY, author="Ana")
    assert not caplog.text
    parted = corpus.split(merged, "j1")
    assert "Decision 2 contradicts and overrides decision 1 (merge" in caplog.text
    assert "Ana" in caplog.text
    assert documents(corpus.merge(merged, parted)) == ["j1", "y1", "y2", "y3"]
    corpus.rename(ILSE, "Ilse V.")
    corpus.rename(ILSE, "I. V.")
    assert [d.overrides for d in corpus.decisions] == [(), (1,), (2,), (), (4,)]


def test_an_earlier_decision_can_be_undone_unless_another_builds_on_it(corpus):
    corpus.merge(MARISOL, JENNY)
    corpus.rename(ILSE, "Ilse V.")
    corpus.split(MARISOL, "y2")
    with pytest.raises(InputError, match=r"decision 3 .* builds on decision 1"):
        corpus.undo(1)
    assert corpus.undo(2, author="Ana").undone_by == "Ana"
    assert corpus.entity(ILSE).name == ILSE
    with pytest.raises(NotFoundError, match="no decision 2"):
        corpus.undo(2)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda corpus: corpus.merge(MARISOL, MARISOL), "one entity already"),
        (lambda corpus: corpus.merge(MARISOL), "needs two"),
        (lambda corpus: corpus.merge(MARISOL, "Nobody"), "no entity with the id or the name 'Nobody'"),
        (lambda corpus: corpus.split(MARISOL, "v1"), "'v1' does not mention"),
        (lambda corpus: corpus.split(MARISOL, "y1:30"), "'y1:30' does not mention"),
        (lambda corpus: corpus.split(MARISOL, "zz"), "no document with the id 'zz'"),
        (lambda corpus: corpus.split(JENNY, "j1"), "that is all of"),
        (lambda corpus: corpus.rename(JENNY, " "), "is no name"),
        (lambda corpus: corpus.remove("y1", "zz"), "no document with the id 'zz'"),
        (lambda corpus: corpus.undo(), "no decision to undo"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(corpus, state, mistake, message):
    before = state(corpus)
    with pytest.raises(samewho.SamewhoError, match=message):
        mistake(corpus)
    assert (state(corpus), corpus.decisions) == (before, [])


def test_a_name_that_namesakes_share_is_refused(corpus):
    parted = corpus.split(MARISOL, "y1:3")
    with pytest.raises(InputError, match=f"2 entities are called .* {parted.id}"):
        corpus.merge(MARISOL, JENNY)


def test_a_new_name_stays_with_the_id_through_splits(corpus):
    id = corpus.rename("Pellam Foods", "Pellam").id
    corpus.split(id, "y1")
    corpus.split(id, "y2")
    assert [e.id for e in corpus.entities if e.name == "Pellam"] == [id]


def test_the_id_of_an_undone_split_leads_back(corpus):
    parted = corpus.split(MARISOL, "y1")
    corpus.undo()
    assert corpus.entity(parted.id).document_count == 3


def test_entities_can_be_corrected_in_a_loop_over_them(corpus):
    for entity in corpus.entities:
        corpus.rename(entity, entity.name.upper())
    assert len(corpus.decisions) == len(corpus.entities)


def test_a_rejected_id_says_what_became_of_it(corpus):
    id = corpus.entity(JENNY).id
    corpus.reject(id)
    with pytest.raises(NotFoundError, match="not an entity, by decision 1"):
        corpus.entity(id)


def test_remove_leaves_no_trace_of_the_text(corpus, store, state):
    before = state(corpus)
    corpus.add({"id": "x", "text": "Ilse Varnhagen paid Zoltan Quexley in krugerrands. " * 200})
    corpus.add({"id": "x", "text": "Ilse Varnhagen paid Zoltan Quexley a bribe in krugerrands."})
    assert corpus.remove("x") == 1
    assert state(corpus) == before
    for file in store.parent.iterdir():
        assert not [word for word in (b"quexley", b"krugerrand", b"bribe") if word in file.read_bytes().lower()]


def test_the_command_line_corrects_and_marks_the_output(cli, store):
    done = cli("merge", store, MARISOL, JENNY, "--author", "Ana", "--note", "Her nickname")
    assert done.stdout.startswith("Decision 1: merge Marisol Halloran [e")
    done = cli("split", store, MARISOL, "j1")
    assert (done.returncode, "contradicts" in done.stderr) == (0, True)
    assert cli("undo", store).stdout.startswith("Undid decision 2")

    merge, split = map(json.loads, cli("decisions", store, "--json").stdout.splitlines())
    assert (merge["author"], merge["note"], merge["undone_at"]) == ("Ana", "Her nickname", None)
    assert [m["document"] for m in merge["mentions"]] == ["y1", "y2", "y3", "j1"]
    assert split["undone_at"] >= split["time"] >= merge["time"]
    exported = {d["id"]: d for d in map(json.loads, cli("export", store).stdout.splitlines())}
    jenny = exported["j1"]["mentions"][0]
    entity = exported["j1"]["entities"][jenny["entity"]]
    assert (jenny["decision"], entity["confidence"], entity["decisions"][0]["author"]) == (1, 1, "Ana")
    with closing(sqlite3.connect(store)) as connection:
        rows = connection.execute("SELECT text, name, decision FROM entity_mentions WHERE document = 'j1'").fetchall()
    assert rows == [(JENNY, MARISOL, 1)]


@settings(max_examples=20)
@given(st.lists(st.tuples(st.sampled_from("msnr"), st.integers(0, 9), st.integers(0, 9)), max_size=5))
@pytest.mark.slow
def test_any_decisions_survive_reclustering_and_undo_step_by_step(news_store, tmp_path_factory, state, check, steps):
    with samewho.open(shutil.copy(news_store, tmp_path_factory.mktemp("steps"))) as corpus:
        states = [state(corpus)]
        for kind, a, b in steps:
            entities = list(corpus.entities)
            if not entities:
                break
            one, other = entities[a % len(entities)], entities[b % len(entities)]
            with suppress(InputError):
                if kind == "m":
                    corpus.merge(one, other)
                elif kind == "s":
                    corpus.split(one, documents(one)[b % one.document_count])
                else:
                    corpus.rename(one, f"Name {b}") if kind == "n" else corpus.reject(one)
                states.append(state(corpus))
        check(corpus)
        corpus.add([], recluster=True)
        while states[1:]:
            assert state(corpus) == states.pop()
            corpus.undo()
        assert state(corpus) == states[0]


def constrained(groups, *constraints):
    numbered = [Constraint(n, kind, sides) for n, (kind, *sides) in enumerate(constraints, 1)]
    return sorted(map(sorted, constrain(groups, numbered, lambda some, _: [0] * len(some)).groups))


def test_a_mention_that_strayed_is_taken_back_without_its_new_neighbours():
    assert constrained([[1, 2], [3, 7, 8, 9], [4]], ("merge", [1, 2, 3], [4])) == [[1, 2, 3, 4], [7, 8, 9]]


def test_clustering_cannot_undo_a_split_by_way_of_a_merge():
    assert constrained([[1], [2, 3]], ("split", [1], [2]), ("merge", [1], [3])) == [[1, 3], [2]]
