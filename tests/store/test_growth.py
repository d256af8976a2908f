import json
import shutil
from pathlib import Path

import pytest

import samewho
from samewho.core import InputError
from samewho.pipeline import incremental, name_graph
from samewho.pipeline.analysis import Analyser

STORY = "Ilse Varnhagen runs the Corvane Institute."
MARISOL, JENNY = "Marisol Halloran", "Jenny Halloran"


@pytest.fixture
def analysed(monkeypatch):
    """The ids of the documents that go through analysis."""
    ids, analyse = [], Analyser.analyse

    def watched(self, documents):
        ids.extend(document.id for document in documents)
        return analyse(self, documents)

    monkeypatch.setattr(Analyser, "analyse", watched)
    return ids


def partition(corpus):
    return sorted(sorted((m.document, m.start, m.end) for m in e.mentions) for e in corpus.entities)


def test_only_new_and_changed_texts_are_analysed_and_each_once(corpus, news, analysed, check):
    news = [*news[2:], news[0] | {"desk": "business"}, news[1] | {"text": "Marisol Halloran retired."}]
    copies = [{"id": f"copy{n}", "text": STORY + " " * 20_000} for n in range(4)]
    report = corpus.add([*news, *copies, {"id": "again", "text": news[0]["text"]}], jobs=1)
    assert (report.added, report.updated, report.unchanged, analysed) == (5, 2, 4, ["y2", "copy0"])
    assert corpus.document("y1").metadata == {"desk": "business"}
    assert corpus.entity("Ilse Varnhagen").document_count == 6
    check(corpus)


def test_the_language_option_is_not_remembered_and_leaving_it_out_changes_nothing(analysed):
    corpus = samewho.resolve({"id": "a", "text": STORY}, lang="en")
    assert corpus.add({"id": "a", "text": STORY}).unchanged == 1
    assert analysed == ["a"]


def test_a_file_is_the_same_document_by_any_spelling_of_its_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("leaks").mkdir()
    Path("link").symlink_to("leaks")
    Path("leaks/a.txt").write_text(STORY)
    Path("leaks/b.jsonl").write_text('{"text": "Thanks"}\n{"text": "Thanks again"}')
    corpus = samewho.resolve([Path("leaks"), tmp_path / "leaks/a.txt"])
    for spelling in (tmp_path / "leaks", Path("link"), Path("leaks/../leaks")):
        report = corpus.add(spelling)
        assert (report.unchanged, report.added, report.skipped) == (3, 0, [])
    Path("leaks/a.txt").write_text("Nobody came.")
    monkeypatch.chdir("leaks")
    assert corpus.add(Path("a.txt")).updated == 1
    assert [d.id for d in corpus.documents] == ["leaks/a.txt", "leaks/b.jsonl:1", "leaks/b.jsonl:2"]
    assert corpus.remove(Path("a.txt")) == 1


def test_the_store_lists_only_what_is_still_skipped(tmp_path):
    for name in ("mended", "deleted", "broken"):
        (tmp_path / f"{name}.jsonl").write_text('{"text": "Thanks"}\n{"text": ')
    corpus = samewho.resolve([tmp_path, {"title": "No text"}])
    assert len(corpus._store.column("SELECT source FROM skipped")) == 4
    (tmp_path / "mended.jsonl").write_text('{"text": "Thanks"}')
    (tmp_path / "deleted.jsonl").unlink()
    corpus.add(tmp_path / "mended.jsonl")
    assert ["broken.jsonl" in source for source in corpus._store.column("SELECT source FROM skipped")] == [True]


def test_recluster_gives_the_fresh_partition_and_keeps_the_ids(demo, check):
    records = [{"id": d.id, "text": d.text} for d in demo.documents]
    corpus = samewho.resolve([])
    for start in range(4):
        corpus.add(records[start::4])
        check(corpus)
    before = {frozenset((m.document, m.start) for m in e.mentions): e.id for e in corpus.entities}
    corpus.add([], recluster=True)
    assert partition(corpus) == partition(demo)
    for entity in corpus.entities:
        assert before.get(frozenset((m.document, m.start) for m in entity.mentions), entity.id) == entity.id
    assert all(corpus.entity(id) for id in before.values())


def test_a_large_block_is_extended_from_a_sample(monkeypatch, check):
    texts = [
        "Dana Okoro, finance chief of Brightmoor Steel, reported a loss.",
        "Goalkeeper Dana Okoro, 19, saved two penalties for Ashby Rovers.",
    ]
    records = [{"id": f"{n:03}", "text": texts[n % 2]} for n in range(104)]
    corpus = samewho.resolve(records[2:-2])
    before = {e.id: e.document_count for e in corpus.entities}
    sizes, to_compare = [], incremental.to_compare
    monkeypatch.setattr(
        "samewho.pipeline.clustering.to_compare",
        lambda block: sizes.append(len(to_compare(block))) or to_compare(block),
    )
    corpus.add(records)
    assert max(sizes) < 60
    assert {e.id: e.document_count for e in corpus.entities} == {id: n * 104 // 100 for id, n in before.items()}
    assert partition(corpus) == partition(samewho.resolve(records))
    corpus.remove("000", "001")
    assert {e.id for e in corpus.entities} == set(before)
    check(corpus)


def test_a_store_goes_on_with_its_settings_and_says_what_others_do(corpus, analysed, caplog):
    corpus.add([], theta=0.9, lean=-1)
    assert "theta was default and is now 0.9, so the documents" in caplog.text
    assert "lean was 0.0 and is now -1, so all the names" in caplog.text
    assert len(analysed) == len(corpus.documents)
    caplog.clear()
    analysed.clear()
    corpus.add({"id": "new", "text": STORY})
    corpus.add([], theta=0.9)
    assert (analysed, caplog.text, corpus._store.recall("settings")["lean"]) == (["new"], "", -1)


def test_given_mentions_outlast_a_change_of_settings():
    corpus = samewho.resolve({"text": STORY, "mentions": [{"start": 0, "end": 14}]}, given_mentions=True)
    assert corpus.add([], theta=0.9).updated == 1
    assert [m.text for m in corpus.documents[0].mentions] == ["Ilse Varnhagen"]


def test_a_remembered_model_is_known_by_its_content(corpus, tmp_path, analysed):
    model = shutil.copy(Path(samewho.__file__).parent / "chains/data/en.npz", tmp_path / "own.npz")
    corpus.add([], model=model)
    moved = model.rename(tmp_path / "moved.npz")
    with pytest.raises(InputError, match=r"own\.npz cannot be read .* --model default"):
        corpus.add(STORY)
    analysed.clear()
    corpus.add([], model=moved)
    assert analysed == []
    assert corpus.add([], model="default").updated == len(corpus.documents)


@pytest.mark.parametrize("option", ["kb", "model"])
def test_a_mistaken_setting_is_not_remembered(corpus, tmp_path, option):
    (tmp_path / "notes.txt").write_text("Neither a model nor a knowledge base.")
    with pytest.raises(samewho.SamewhoError, match=r"notes\.txt"):
        corpus.add([], **{option: tmp_path / "notes.txt"})
    assert corpus.add(STORY).updated == 0


def test_aliases_apply_to_old_and_new_documents_until_their_file_drops_them(corpus, tmp_path, check):
    aliases = tmp_path / "aliases.csv"
    aliases.write_text(f"name,alias\n{MARISOL},{JENNY}\nIlse Varnhagen,Nadia Okonkwo\n")
    marisol, ilse = corpus.entity(MARISOL).id, corpus.entity("Ilse Varnhagen").id
    corpus.add([], aliases=aliases)
    assert corpus.entity(JENNY).id == marisol
    corpus.add(["Nadia Okonkwo wrote a novel.", "Marisol Halloran leads Pellam Foods still."])
    assert (corpus.entity("Nadia Okonkwo").id, corpus.entity(JENNY).id) == (ilse, marisol)
    aliases.write_text("name,alias\nIlse Varnhagen,Nadia Okonkwo\n")
    corpus.add([], aliases=aliases)
    assert (corpus.entity("Nadia Okonkwo").id, corpus.entity(JENNY).document_count) == (ilse, 1)
    check(corpus)


def test_an_alias_joins_neither_namesakes_nor_what_a_person_has_split(corpus):
    corpus.split(corpus.merge(MARISOL, JENNY), "j1")
    corpus.add([], aliases=[(MARISOL, JENNY)])
    assert corpus.entity(JENNY).document_count == 1

    steel, rovers = "finance chief of Brightmoor Steel, reported a loss.", "saved two penalties for Ashby Rovers."
    texts = [f"Dana Okoro, {steel}", f"Goalkeeper Dana Okoro, 19, {rovers}", f"Goalkeeper Nadia Quill {rovers}"]
    others = samewho.resolve(texts, aliases=[("Dana Okoro", "Nadia Quill")], lean=-4)
    assert sorted(e.document_count for e in others.search("Dana Okoro")) == [1, 2]
    assert {m.document for m in others.entity("Nadia Quill").mentions} == {d.id for d in others.documents[1:]}


def test_names_are_filed_again_when_their_keys_change(corpus, state, monkeypatch):
    before = state(corpus)
    filed = "SELECT n.key, k.key FROM name_keys k JOIN names n ON n.number = k.name ORDER BY 1, 2"
    keys = corpus._store.execute(filed).fetchall()
    corpus._store.execute("UPDATE name_keys SET key = -key")
    corpus._store.execute("UPDATE names SET key = 'old ' || key")
    monkeypatch.setattr(name_graph, "KEYS_VERSION", name_graph.KEYS_VERSION + 1)
    corpus.add([])
    assert (corpus._store.execute(filed).fetchall(), state(corpus)) == (keys, before)


def test_the_command_line_reworks_a_store_without_input(cli, store, tmp_path):
    (tmp_path / "a.tsv").write_text(f"{MARISOL}\t{JENNY}\n")
    done = cli("resolve", "-o", store, "--recluster", "--aliases", tmp_path / "a.tsv")
    assert done.returncode == 0
    assert json.loads(cli("show", store, JENNY, "--json").stdout)["document_count"] == 4
    assert "no INPUT" in cli("resolve", "-o", tmp_path / "none.db").stderr


def test_learned_pairs_are_kept_with_the_store(cli, store):
    for pair in (("UE", "Unión Europea"), ("BOE", "Boletín Oficial del Estado"), ("UE", "Madrid")):
        cli("match", *pair, "--strict", "--store", store)
    with samewho.open(store) as corpus:
        assert [row[0] for row in corpus._store.names.learned_pairs()] == ["UE", "BOE"]
