"""Real signals and real failed writes, at many points."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import samewho

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and /proc")


@pytest.fixture(scope="module")
def inputs(news, tmp_path_factory):
    """Padded, so that they commit in several batches."""
    path = tmp_path_factory.mktemp("inputs") / "in.jsonl"
    records = [*news, {"id": "b", "text": "Varnhagen studies glaciers."}, news[0] | {"id": "copy"}]
    path.write_text("\n".join(json.dumps(record | {"text": record["text"] + " " * 15_000}) for record in records))
    return path


def broken(how, count, folder, start, *arguments):
    command = [sys.executable, Path(__file__).with_name("breaker.py"), how, count, folder, start, *arguments]
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
    return [folder / str(n) for n in range(count)]


def opened(path, state, check):
    with samewho.open(path) as corpus:
        assert corpus._store.value("PRAGMA integrity_check") == "ok"
        check(corpus)
        return state(corpus)


@pytest.mark.parametrize(
    ("how", "count", "adding"), [("kill", 12, False), ("kill", 12, True), ("interrupt", 5, True), ("fill", 8, False)]
)
def test_a_broken_run_resumes_to_the_result_of_an_unbroken_one(how, count, adding, inputs, tmp_path, state, check):
    start, before = "-", ({}, {})
    if adding:
        start, text = tmp_path / "start.db", inputs.read_text()
        inputs = tmp_path / "in.jsonl"
        inputs.write_text("\n".join(text.replace(" " * 15_000, " Ravi Menzies agreed.").splitlines()[:4]))
        with samewho.resolve(inputs, start) as corpus:
            corpus.merge("Marisol Halloran", "Jenny Halloran")
            before = state(corpus)
        inputs.write_text(text)
    places = broken(how, count, tmp_path, start, "resolve", inputs, "-o", "s.db", "--jobs", 1)
    whole, kept = opened(tmp_path / "whole/s.db", state, check), set()

    for place in places:
        message = (place / "stderr").read_text()
        assert "Traceback" not in message
        assert how != "fill" or "Added" in message or "repeat the command" in message
        assert not (place / "s.db").exists() or opened(place / "s.db", state, check) in (before, whole)
        with samewho.resolve(inputs, place / "s.db", jobs=1) as corpus:
            assert state(corpus) == whole
        assert sorted(file.name for file in place.glob("s.db*")) == ["s.db"]
        kept.add("Added" in message)
    assert False in kept


def test_a_killed_removal_happens_whole_or_not_at_all(news_store, tmp_path, state, check):
    places = broken("kill", 6, tmp_path, news_store, "remove", "s.db", "y1", "j1")
    before, whole = (opened(path, state, check) for path in (news_store, tmp_path / "whole/s.db"))
    found = [opened(place / "s.db", state, check) for place in places]
    assert before in found
    assert all(each in (before, whole) for each in found)


def proc(pid, name):
    try:
        return Path(f"/proc/{pid}/{name}").read_text()
    except OSError:
        return ""


def workers_of(parent):
    pids = [int(path.name) for path in Path("/proc").glob("[0-9]*")]
    children = [pid for pid in pids if f"\nPPid:\t{parent}\n" in proc(pid, "status")]
    return [pid for pid in children if "LokyProcess" in proc(pid, "cmdline")]


@pytest.mark.parametrize("victim", ["worker", "parent", "Ctrl-C"])
def test_a_run_with_workers_ends_cleanly_and_resumes(victim, news, tmp_path, state, until):
    path = tmp_path / "in.jsonl"
    path.write_text("\n".join(json.dumps(record | {"text": record["text"] + " " * 30_000}) for record in news))
    command = [sys.executable, "-m", "samewho", "resolve", path, "-o", tmp_path / "s.db", "--jobs", "2"]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        until(lambda: len(workers_of(run.pid)) == 2)
        workers = workers_of(run.pid)
        if victim == "Ctrl-C":
            os.killpg(run.pid, signal.SIGINT)
        else:
            os.kill(workers[0] if victim == "worker" else run.pid, signal.SIGKILL)
        message = run.communicate(timeout=120)[1]
    assert run.returncode != 0
    assert victim == "parent" or ("repeat the command" in message and "Traceback" not in message)
    until(lambda: not any(proc(pid, "cmdline") for pid in workers))
    with samewho.resolve(path, tmp_path / "s.db", jobs=1) as corpus:
        assert state(corpus) == state(samewho.resolve(path, jobs=1))
