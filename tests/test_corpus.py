import json
import os
import random
import sqlite3
import subprocess
import sys

import pytest

import samewho
from samewho.store.schema import VERSION


def partition(corpus):
    return {e.id: sorted((m.document, m.start, m.end) for m in e.mentions) for e in corpus.entities}


def test_entities_and_documents_are_sequences(demo):
    entities = list(demo.entities)
    assert len(demo.entities) == len(entities)
    assert (demo.entities[0], demo.entities[-1], demo.entities[5:1:-2]) == (entities[0], entities[-1], entities[5:1:-2])
    assert [e.document_count for e in entities] == sorted((e.document_count for e in entities), reverse=True)
    assert sum(e.mention_count for e in entities) == sum(
        m.entity is not None for d in demo.documents for m in d.mentions
    )


def test_every_name_has_an_entity_and_every_span_occurs_once(demo):
    for document in demo.documents:
        spans = [(m.start, m.end) for m in document.mentions if m.kind != "zero"]
        assert len(spans) == len(set(spans))
        for m in document.mentions:
            assert (m.kind == "name") == (m.name_span is not None)
            assert m.kind != "name" or (m.entity and m.start <= m.name_span[0] < m.name_span[1] <= m.end)
        assert len({(m.chain, m.entity) for m in document.mentions}) == len({m.chain for m in document.mentions})


def test_next_to_nothing_gives_a_result_for_each_text_in_order():
    texts = ["", " \n", "Thanks", "ort was signed by Edda Thorncastle, who sa", "Thanks"]
    corpus = samewho.resolve(texts)
    assert [d.text for d in corpus.documents] == texts
    assert [e.name for e in corpus.entities] == ["Edda Thorncastle"]


def test_the_language_is_the_records_then_the_option_then_detected():
    spanish = "La alcaldesa dimitió ayer."
    assert samewho.resolve(spanish).documents[0].lang == "es"
    assert [d.lang for d in samewho.resolve([spanish, {"text": "Hi", "lang": "es-MX"}], lang="en").documents] == [
        "en",
        "es",
    ]


@pytest.mark.slow
def test_ids_do_not_depend_on_order_workers_or_hash_seed(stories, tmp_path):
    # Padded, so that there are enough batches to start the workers.
    records = [{"id": f.name, "text": f.read_text(encoding="utf-8") + " " * 10_000} for f in sorted(stories.iterdir())]
    expected = partition(samewho.resolve(records, jobs=1))
    random.Random(1).shuffle(records)
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, records)))
    # No `if __name__ == "__main__"`, as in most users' scripts.
    (tmp_path / "script.py").write_text(
        "import pathlib, samewho\nsamewho.resolve(pathlib.Path('in.jsonl'), 's.db', jobs=2)"
    )
    subprocess.run([sys.executable, "script.py"], cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": "7"}, check=True)
    with samewho.open(tmp_path / "s.db") as corpus:
        assert partition(corpus) == expected


def test_additions_and_updates_keep_ids():
    corpus = samewho.resolve([{"id": "b", "text": "Marisol Halloran leads Pellam Foods."}])
    before = {e.name: e.id for e in corpus.entities}
    report = corpus.add(
        [
            {"id": "a", "text": "Pellam Foods promoted Ravi Menzies."},
            {"id": "b", "text": "Today Marisol Halloran left Pellam Foods."},
        ]
    )
    assert (report.added, report.updated) == (1, 1)
    after = {e.name: e.id for e in corpus.entities}
    assert after.pop("Ravi Menzies") not in before.values()
    assert after == before
    assert corpus.entity("Pellam Foods").document_count == 2


def test_an_entity_goes_with_its_last_mention():
    corpus = samewho.resolve({"id": "a", "text": "Ravi Menzies resigned."})
    corpus.add({"id": "a", "text": "Nobody resigned."})
    assert list(corpus.entities) == []


def test_a_newer_store_is_refused_untouched(tmp_path):
    path = tmp_path / "s.db"
    samewho.resolve([], path).close()
    connection = sqlite3.connect(path)
    connection.execute(f"PRAGMA user_version = {VERSION + 1}")
    connection.close()
    before = path.read_bytes()
    with pytest.raises(samewho.SamewhoError, match="upgrade"):
        samewho.open(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("options", "message"),
    [({"lang": "fr"}, "'fr' is not supported"), ({"jobs": 0}, "1 or more"), ({"model": "none.npz"}, "none.npz")],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(samewho.SamewhoError, match=message):
        samewho.resolve("Thanks", **options)


def test_using_samewho_leaves_the_users_spacy_as_it_was():
    from thinc.api import get_current_ops

    samewho.resolve("Ilse Varnhagen spoke.")
    assert get_current_ops().use_blis
