"""A store that samewho 0.1.0 wrote, and a model that finds other mentions than the one before it."""

import gzip
import io
import json
import sqlite3
from dataclasses import replace
from pathlib import Path

import pytest

import samewho
from samewho.core.summary import Context
from samewho.pipeline.analysis import Analyser

FORMAT_1 = Path(__file__).parent / "format_1"
MARISOL, JENNY, ILSE = "Marisol Halloran", "Jenny Halloran", "Ilse Varnhagen"
RELEASED = [json.loads(line) for line in (FORMAT_1 / "export.jsonl").read_text(encoding="utf-8").splitlines()]


def unpacked(name, folder):
    (folder / "old.db").write_bytes(gzip.decompress((FORMAT_1 / name).read_bytes()))
    return folder / "old.db"


@pytest.fixture
def old(tmp_path):
    with samewho.open(unpacked("store.sqlite.gz", tmp_path)) as corpus:
        yield corpus


def records(corpus):
    corpus.export(stream := io.BytesIO())
    return [json.loads(line) for line in stream.getvalue().splitlines()]


def people(corpus):
    names = MARISOL, JENNY, ILSE, "Corvane Institute"
    spans = ((d, m, d.text[slice(*m.name_span)]) for d in corpus.documents for m in d.mentions if m.name_span)
    return {(d.id, name): m.entity for d, m, name in spans if name in names}


def test_a_store_of_format_1_opens_whole(old):
    assert records(old) == RELEASED
    assert [(d.kind, d.author, d.note, d.overrides, d.undone_by, d.lost) for d in old.decisions] == [
        ("merge", "Ana", "a nickname", (), None, False),
        ("split", "Ben", None, (1,), None, False),
        ("rename", "Ana", None, (), None, False),
        ("reject", "Ana", None, (), None, False),
        ("reject", "Ben", None, (), "Ana", False),
        ("rename", "Ana", None, (), None, True),
    ]
    assert {(m.antecedent, m.chance) for d in old.documents for m in d.mentions} == {(None, None)}


def test_one_that_cannot_be_written_is_read_and_left_as_it_is(tmp_path, monkeypatch):
    store, connect = unpacked("store.sqlite.gz", tmp_path), sqlite3.connect
    before = store.read_bytes()
    # Permissions would not stop a test that runs as root.
    monkeypatch.setattr(sqlite3, "connect", lambda to, *a, **k: connect(str(to).replace("=rw", "=ro"), *a, **k))
    with samewho.open(store) as corpus:
        assert records(corpus) == RELEASED
        with pytest.raises(samewho.SamewhoError, match="permissions"):
            corpus.reject(JENNY)
    assert store.read_bytes() == before


def test_correcting_it_changes_nothing_else(old, monkeypatch):
    monkeypatch.delattr(Analyser, "analyse")
    old.assign("v1:43", "Nerea Olabarri")
    old.retype("Source A", "ORG")
    assert [new["id"] for new, was in zip(records(old), RELEASED, strict=True) if new != was] == ["v1", "v2", "s1"]
    old.undo()
    old.undo()
    assert records(old) == RELEASED


def test_its_decisions_can_be_undone(old, check):
    for _ in range(5):
        old.undo()
    check(old)
    assert [old.entity(name).document_count for name in (MARISOL, JENNY, ILSE, "Corvane Institute")] == [3, 1, 2, 2]


def test_the_next_removal_clears_the_names_that_an_earlier_one_left(old):
    old.remove("s1")
    assert [d.number for d in old.decisions if "Menzies" in d.description or "Olabarri" in d.description] == []


@pytest.mark.parametrize("name", ["store.sqlite.gz", "interrupted.sqlite.gz"])
@pytest.mark.parametrize("options", [{}, {"theta": 0.9}])
def test_a_run_keeps_its_ids_and_decisions(tmp_path, check, name, options):
    with samewho.open(unpacked(name, tmp_path)) as corpus:
        before = people(corpus)
        corpus.add([], **options)
        check(corpus)
        assert people(corpus) == before
        assert corpus.document("v1").text.startswith("Late news") == name.startswith("interrupted")
        assert corpus.entity(ILSE).name == "Source A"


def surnames_only(analysis):
    """Cuts each person's name otherwise."""
    text = analysis.document.text

    def cut(m):
        start = m.name_span and m.type == "PER" and text.rindex(" ", *m.name_span) + 1
        return replace(m, start=start, name_span=(start, m.name_span[1])) if start else m

    def short(s):
        return replace(s, name=s.name.split()[-1], names={s.name.split()[-1]: 1}) if s.type == "PER" else s

    return list(map(cut, analysis.document.mentions)), list(map(short, analysis.context.summaries))


def without(*words):
    """Misses the chains that hold these words."""

    def model(analysis):
        document = analysis.document
        missed = {m.chain for m in document.mentions if any(w in document.text[m.start : m.end] for w in words)}
        summaries = [s for s in analysis.context.summaries if missed.isdisjoint(s.chains)]
        return [m for m in document.mentions if m.chain not in missed], summaries

    return model


def all_one_person(analysis):
    """Takes a document's people for one."""
    summaries = analysis.context.summaries
    if not (persons := [s for s in summaries if s.type == "PER"]):
        return analysis.document.mentions, summaries
    chains, count = tuple(c for s in persons for c in s.chains), sum(s.mention_count for s in persons)
    one = replace(persons[0], chains=chains, mention_count=count)
    return analysis.document.mentions, [one, *(s for s in summaries if s not in persons)]


@pytest.fixture
def upgrade(monkeypatch):
    """Analyses a corpus again, with the model's findings changed."""
    analyse = Analyser.analyse

    def run(corpus, model, theta=0.9):
        def changed(self, documents):
            for analysis in analyse(self, documents):
                mentions, summaries = model(analysis)
                document = replace(analysis.document, mentions=tuple(mentions))
                yield replace(analysis, document=document, context=Context(analysis.context.sentences, summaries))

        monkeypatch.setattr(Analyser, "analyse", changed)
        corpus.add([], theta=theta, jobs=1)

    return run


def entity_at(corpus, id, word):
    document = corpus.document(id)
    at = document.text.index(word)
    return min((m for m in document.mentions if m.start <= at < m.end), key=lambda m: m.end - m.start).entity


@pytest.mark.parametrize("model", [surnames_only, without("Jenny"), without("Jenny", "Ravi", "She"), all_one_person])
def test_ids_and_decisions_outlast_a_model_that_finds_other_mentions(corpus, upgrade, check, model):
    corpus.add({"id": "b", "text": "Ravi Menzies met Edda Thorncastle."})
    corpus.merge(MARISOL, JENNY)
    corpus.split(MARISOL, "y3")
    corpus.merge("Edda Thorncastle", ILSE)
    corpus.rename(corpus.assign("v1:43", "Ravi Menzies"), "Source A")
    corpus.retype("Pellam Foods", "LOC")
    places = [(id, "Halloran") for id in ("y1", "y2", "y3", "j1")] + [("b", "Menzies"), ("b", "Thorn"), ("v1", "She")]
    before = [entity_at(corpus, *place) for place in places]
    upgrade(corpus, model)
    check(corpus)
    assert [entity_at(corpus, *place) for place in places] == before
    assert (corpus.entity(before[-1]).name, corpus.entity("Pellam Foods").type) == ("Source A", "LOC")
    assert not any(decision.lost for decision in corpus.decisions)
    for _ in corpus.decisions:
        corpus.undo()
        check(corpus)


def test_the_id_of_an_entity_that_a_later_model_joins_to_another_leads_to_that_one(corpus, upgrade):
    corpus.add({"id": "b", "text": "Ravi Menzies met Edda Thorncastle."})
    before = [entity_at(corpus, "b", word) for word in ("Menzies", "Thorn")]
    upgrade(corpus, all_one_person)
    assert {corpus.entity(id).id for id in before} == {entity_at(corpus, "b", "Thorn")}


def test_an_interrupted_second_analysis_changes_nothing_and_the_next_run_says_that_it_goes_on(old, upgrade, caplog):
    def interrupted(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        upgrade(old, interrupted)
    assert records(old) == RELEASED
    caplog.clear()
    before = people(old)
    upgrade(old, without())
    assert "is analysed again" in caplog.text
    assert people(old) == before


def test_an_assigned_chain_takes_along_what_only_a_later_model_finds(corpus, upgrade):
    def without_pronouns(analysis):
        return [m for m in analysis.document.mentions if m.kind != "pronoun"], analysis.context.summaries

    upgrade(corpus, without_pronouns)
    jenny = corpus.assign("v1:0", JENNY, chain=True).id
    upgrade(corpus, lambda analysis: (analysis.document.mentions, analysis.context.summaries), theta=0.8)
    assert entity_at(corpus, "v1", "She") == jenny


def test_a_marked_name_that_a_later_model_finds_is_counted_once(corpus, upgrade, check):
    upgrade(corpus, without("Jenny"))
    marked = corpus.assign("j1:0-14", new=True)
    upgrade(corpus, without(), theta=0.8)
    corpus.add({"id": "j2", "text": "Jenny Halloran opened a bakery today."})
    check(corpus)
    assert entity_at(corpus, "j1", "Jenny") == marked.id
