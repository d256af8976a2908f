import csv
import io
import json
from dataclasses import replace

import pytest

import samewho
from samewho.pipeline.analysis import Analyser

MARISOL, JENNY, ILSE = "Marisol Halloran", "Jenny Halloran", "Ilse Varnhagen"
# In v1, "Ilse Varnhagen runs the Corvane Institute. She studies glaciers."
SHE = "v1:43"


def mention(corpus, document, words):
    return next(m for m in corpus.document(document).mentions if m.text == words)


def exported(corpus, format, **options):
    stream = io.BytesIO()
    corpus.export(stream, format, **options)
    return stream.getvalue().decode("utf-8-sig")


def resolved(corpus, id):
    return next(d["text"] for d in map(json.loads, exported(corpus, "resolved").splitlines()) if d["id"] == id)


@pytest.mark.parametrize(
    "decide",
    [
        lambda corpus: corpus.assign(SHE, JENNY),
        lambda corpus: corpus.assign(SHE, JENNY, chain=True),
        lambda corpus: corpus.assign(SHE, new=True),
        lambda corpus: corpus.assign(SHE, nobody=True),
        lambda corpus: corpus.assign("v1:0", nobody=True, chain=True),
        lambda corpus: corpus.assign("j1:0", MARISOL),
        lambda corpus: corpus.assign("y1:0", new=True),
        lambda corpus: corpus.assign("v1:47-54", new=True, type="org"),
        lambda corpus: corpus.retype(ILSE, "org"),
    ],
)
def test_it_outlasts_every_run_and_undo_restores_all(corpus, news, state, check, decide):
    before, whole = state(corpus), list(corpus.documents)
    decide(corpus)
    after = state(corpus)
    assert after != before
    check(corpus)
    for options in ({"recluster": True}, {"theta": 0.99}):
        corpus.add(news, **options)
        assert state(corpus) == after
    corpus.add([record | {"text": "Late news.\n\n" + record["text"]} for record in news])
    check(corpus)
    assert state(corpus)[0] == after[0]
    corpus.add(news)
    assert not corpus.decisions[0].lost
    corpus.undo()
    assert (state(corpus), list(corpus.documents)) == (before, whole)


def test_only_the_mention_moves_and_only_it_is_marked_as_decided(corpus):
    jenny = corpus.assign(mention(corpus, "v1", "She"), JENNY, author="Ana")
    assert [(m.text, m.decision) for m in jenny.mentions] == [(JENNY, None), ("She", 1)]
    assert (jenny.aliases, jenny.decisions[0].author) == ((JENNY,), "Ana")
    assert [m.kind for m in corpus.entity(ILSE).mentions] == ["name", "name"]


def test_a_name_takes_its_alias_along_and_an_emptied_id_leads_to_where_it_went(corpus):
    jenny = corpus.entity(JENNY).id
    marisol = corpus.assign("j1:3", MARISOL)
    assert (marisol.aliases, corpus.entity(jenny).id) == ((MARISOL, JENNY), marisol.id)


def test_a_mention_joins_the_chain_that_its_entity_has_in_the_document(corpus):
    corpus.assign(SHE, "Corvane Institute")
    assert mention(corpus, "v1", "She").chain == mention(corpus, "v1", "the Corvane Institute").chain
    corpus.split("Corvane Institute", SHE)
    assert mention(corpus, "v1", "She").chain != mention(corpus, "v1", "the Corvane Institute").chain
    assert corpus.decisions[1].overrides == (1,)


def test_every_export_shows_an_assignment_and_a_type(corpus):
    jenny = corpus.assign(SHE, JENNY).id
    assert resolved(corpus, "v1").endswith("Jenny Halloran studies glaciers.")
    corpus.retype(jenny, "ORG")
    record = next(d for d in map(json.loads, exported(corpus, "jsonl").splitlines()) if d["id"] == "v1")
    she = next(m for m in record["mentions"] if m["start"] == 43)
    assert (she["entity"], she["decision"], she["type"], record["entities"][jenny]["type"]) == (jenny, 1, "ORG", "ORG")
    row = next(row for row in csv.DictReader(io.StringIO(exported(corpus, "csv"))) if row["text"] == "She")
    assert (row["entity_name"], row["type"], row["decision"]) == (JENNY, "ORG", "1")
    assert f"{jenny},{JENNY},ORG" in exported(corpus, "csv", table="entities")
    assert f"-organization-1-entity:{jenny})" in next(
        x for x in exported(corpus, "conllu").splitlines() if "\tShe\t" in x
    )
    chains = {x.split("\t")[3]: x.split("\t")[-1] for x in exported(corpus, "conll").splitlines() if x[:3] == "v1\t"}
    assert chains["She"].strip("()") != chains["Ilse"].strip("()")
    assert f'{JENNY}</data><data key="type">ORG' in exported(corpus, "graphml")
    assert f'data-span="43-46" title="{JENNY}"' in exported(corpus, "html")


def test_resolved_text_leaves_a_pronoun_that_has_no_name(corpus):
    corpus.assign(SHE, nobody=True, chain=True)
    assert resolved(corpus, "v1").endswith("She studies glaciers.")
    corpus.undo()
    nameless = corpus.assign(SHE, new=True)
    assert resolved(corpus, "v1").endswith("She studies glaciers.")
    corpus.rename(nameless, "Edda Thorncastle")
    assert resolved(corpus, "v1").endswith("Edda Thorncastle studies glaciers.")


def test_a_marked_name_is_an_entity_like_any_other(corpus, check):
    marked = corpus.assign("v1:46-55", new=True, type="ORG")
    assert (marked.name, marked.type, [m.kind for m in marked.mentions]) == ("studies", "ORG", ["name"])
    assert corpus.assign("v2:40-45", "studies").aliases == ("spoke", "studies")
    assert corpus.merge(marked, JENNY).document_count == 3
    check(corpus)


def test_a_copy_of_the_text_does_not_inherit_an_assignment(corpus, news):
    corpus.assign(SHE, JENNY)
    corpus.add(news[4] | {"id": "copy"})
    assert mention(corpus, "copy", "She").entity == mention(corpus, "copy", ILSE).entity


def test_any_assignment_can_be_undone_unless_another_builds_on_it(corpus):
    corpus.assign(SHE, JENNY)
    corpus.assign("v1:0", JENNY)
    corpus.assign("v1:0", MARISOL)
    assert [d.overrides for d in corpus.decisions] == [(), (), (2,)]
    with pytest.raises(samewho.SamewhoError, match="builds on decision 2"):
        corpus.undo(2)
    corpus.undo(1)
    assert mention(corpus, "v1", "She").entity == corpus.document("v2").mentions[0].entity


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda corpus: corpus.assign(SHE), "goes to one place"),
        (lambda corpus: corpus.assign(SHE, JENNY, new=True), "goes to one place"),
        (lambda corpus: corpus.assign(SHE, JENNY, type="PER"), "only a new entity"),
        (lambda corpus: corpus.assign(SHE, ILSE), "already"),
        (lambda corpus: corpus.assign("v1", JENNY), "is not DOC:OFFSET"),
        (lambda corpus: corpus.assign("zz:0", JENNY), "no document with the id 'zz'"),
        (lambda corpus: corpus.assign("v1:48", JENNY), "the nearest is 'She' at 43"),
        (lambda corpus: corpus.assign("v1:9-900", JENNY), "no span of the text"),
        (lambda corpus: corpus.assign("v1:41-43", JENNY), "is no name"),
        (lambda corpus: corpus.assign(replace(mention(corpus, "v1", "She"), text="Her"), JENNY), "no longer at"),
        (lambda corpus: corpus.retype(JENNY, "baker"), "use one of PER"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(corpus, state, mistake, message):
    before = state(corpus)
    with pytest.raises(samewho.SamewhoError, match=message):
        mistake(corpus)
    assert (state(corpus), corpus.decisions) == (before, [])


def test_the_command_line_assigns_and_retypes(cli, store):
    done = json.loads(cli("assign", store, SHE, JENNY, "--author", "Ana", "--json").stdout)
    assert (done["author"], [e["name"] for e in done["entities"]]) == ("Ana", [JENNY, ILSE])
    assert cli("retype", store, JENNY, "org").stdout.startswith("Decision 2: retype Jenny Halloran [e")


def test_a_link_and_its_chance_are_stored_and_exported_until_a_person_moves_the_mention(corpus, monkeypatch):
    analyse = Analyser.analyse

    def linking(self, documents):
        for a in analyse(self, documents):
            mentions = (
                replace(m, antecedent=(0, 14), chance=0.75) if m.start == 43 else m for m in a.document.mentions
            )
            yield replace(a, document=replace(a.document, mentions=tuple(mentions)))

    monkeypatch.setattr(Analyser, "analyse", linking)
    corpus.add([], theta=0.9, jobs=1)
    assert (mention(corpus, "v1", "She").antecedent, mention(corpus, "v1", "She").chance) == ((0, 14), 0.75)
    assert '"antecedent": [0, 14], "chance": 0.75' in exported(corpus, "jsonl")
    corpus.assign(SHE, JENNY)
    assert mention(corpus, "v1", "She").antecedent is None
    corpus.undo()
    assert mention(corpus, "v1", "She").chance == 0.75
