import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest

import samewho
from samewho.core import StoreError
from samewho.pipeline.clustering import update_entities
from samewho.query.opening import reading
from samewho.store import lock
from samewho.store.database import Database
from samewho.store.schema import MIGRATIONS, VERSION

STEPS = (
    "ALTER TABLE documents ADD COLUMN shelf TEXT DEFAULT 'a;b'",
    """CREATE TABLE log (id TEXT); -- Filled by a trigger; see below.
    CREATE TRIGGER logged AFTER UPDATE ON documents BEGIN INSERT INTO log VALUES (new.id); END;
    UPDATE documents SET shelf = 'top' WHERE id = 'j1';""",
)


def migrated(path, *steps):
    return closing(Database(path, create=False, migrations=(*MIGRATIONS, *steps)))


def test_each_migration_runs_once_and_keeps_the_data(store):
    with migrated(store, STEPS[0]) as db:
        assert db.column("SELECT shelf FROM documents") == ["a;b"] * 6
    for _ in range(2):
        with migrated(store, *STEPS) as db:
            assert (db.value("PRAGMA user_version"), db.column("SELECT id FROM log")) == (VERSION + 2, ["j1"])
    before = store.read_bytes()
    with pytest.raises(StoreError, match=f"version {VERSION + 2}, and this samewho reads up to {VERSION}"):
        samewho.resolve("Thanks", store)
    assert (store.read_bytes(), list(store.parent.iterdir())) == (before, [store])


def test_a_migration_that_fails_changes_nothing(store):
    before = store.read_bytes()
    with pytest.raises(sqlite3.OperationalError):
        migrated(store, *STEPS, "DROP TABLE missing")
    assert store.read_bytes() == before


def test_a_writer_notices_that_a_newer_version_has_migrated_its_store(corpus, store):
    with migrated(store, *STEPS), pytest.raises(StoreError, match="upgrade"):
        corpus.add("Thanks")


def test_a_new_store_ignores_the_log_of_a_deleted_one(corpus, store, tmp_path):
    corpus.add("Ravi Menzies resigned.")
    (tmp_path / "new.db-wal").write_bytes((tmp_path / "s.db-wal").read_bytes())
    with samewho.resolve([], tmp_path / "new.db") as fresh:
        assert (len(fresh.documents), fresh._store.value("PRAGMA integrity_check")) == (0, "ok")


def test_readers_see_the_last_whole_state_while_a_run_writes(corpus, store, state, monkeypatch, caplog):
    before, seen = state(corpus), []

    def look():
        with reading(store) as reader:
            seen.append(state(samewho.Corpus(reader)))

    def watched(stage):
        look()
        with stage.store.transaction():
            update_entities(stage)
            look()

    monkeypatch.setattr("samewho.pipeline.run.update_entities", watched)
    with reading(store) as opened:
        early = samewho.Corpus(opened)
        assert len(early.documents) == 6
        corpus.add([{"id": "y1", "text": "Ravi Menzies resigned."}, "Ilse Varnhagen retired."])
        assert state(early) == before
    assert seen == [before, before]
    assert "2 documents of an unfinished run" in caplog.text
    look()
    assert seen[-1] == state(corpus) != before


def test_a_second_writer_waits_and_then_says_why_it_gave_up(corpus, store, monkeypatch):
    with samewho.open(store) as other:
        with corpus._store.writer():
            with monkeypatch.context() as patch:
                patch.setattr(lock, "WAIT_SECONDS", 0.1)
                for write in (lambda: other.add("Thanks"), lambda: other.reject("Jenny Halloran")):
                    with pytest.raises(StoreError, match="another run is writing"):
                        write()
            waiting = threading.Thread(target=other.reject, args=["Jenny Halloran"])
            waiting.start()
            waiting.join(0.2)
            assert corpus.decisions == []
        waiting.join()
    assert len(corpus.decisions) == 1


def test_the_lock_admits_one_at_a_time(tmp_path):
    inside, counts = [], []

    def work():
        for _ in range(25):
            with lock.sole_writer(tmp_path / "s.db", "s.db"):
                inside.append(1)
                (tmp_path / "busy").touch()
                counts.append(len(inside))
                inside.pop()

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert counts == [1] * 100


def test_a_correction_waits_for_an_interrupted_run_to_be_ended(corpus):
    def inputs():
        yield from ({"id": str(n), "text": "Ravi Menzies resigned." + " " * 700_000} for n in range(8))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        corpus.add(inputs(), jobs=1)
    with pytest.raises(StoreError, match="was interrupted"):
        corpus.reject("Jenny Halloran")
    corpus.add([])
    assert corpus.reject("Ravi Menzies").number == 1


def test_the_docs_name_every_table_and_their_query_runs(demo):
    page = (Path(__file__).parents[2] / "docs/store.md").read_text(encoding="utf-8")
    tables = demo._store.column("SELECT name FROM sqlite_schema WHERE type != 'index' AND name NOT LIKE 'sqlite%'")
    assert [table for table in tables if f"`{table}`" not in page and not table.startswith("words_")] == []
    assert demo._store.execute(page.split("```sql")[1].split("```")[0]).fetchone()[2] > 1
    viewed = demo._store.execute("SELECT document, start, text, entity FROM entity_mentions").fetchall()
    assert sorted(viewed) == sorted((m.document, m.start, m.text, m.entity) for e in demo.entities for m in e.mentions)
