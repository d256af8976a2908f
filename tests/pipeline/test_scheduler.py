"""A real Dask scheduler and worker processes, on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import closing, contextmanager

import pytest
from distributed import Client

import samewho
from samewho.pipeline.progress import Progress
from samewho.pipeline.scheduler import TASKS_A_WORKER, Scheduler

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@contextmanager
def dask(folder, *arguments):
    command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def scheduler(folder, until):
    file = folder / "scheduler.json"
    with dask(folder, "scheduler", "--port", 0, "--scheduler-file", file) as process:
        yield (
            json.loads(until(lambda: file.exists() and file.read_text().endswith("}") and file.read_text()))["address"],
            process,
        )


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, until):
    """One worker has two threads, as Dask would give it by default."""
    folder = tmp_path_factory.mktemp("cluster")
    with (
        scheduler(folder, until) as (address, _),
        dask(folder, "worker", address, "--no-nanny", "--nthreads", 1),
        dask(folder, "worker", address, "--no-nanny", "--nthreads", 2),
        Client(address, set_as_default=False) as client,
    ):
        client.wait_for_workers(2, timeout=120)
        yield address, client


@pytest.fixture(scope="module")
def records(stories):
    """Padded, so that they make many tasks."""
    return [{"id": f.name, "text": f.read_text(encoding="utf-8") + " " * 15_000} for f in sorted(stories.iterdir())]


def exported(corpus, path):
    with corpus:
        corpus.export(path, "jsonl")
    return path.read_text(encoding="utf-8")


def test_tasks_in_flight_are_bounded(cluster):
    taken = []
    with closing(Scheduler(cluster[0], {}, Progress())) as runner:
        for n, result in enumerate(runner.map(abs, (taken.append(n) or -n for n in range(30)))):
            assert result == n
            assert len(taken) <= n + 1 + 2 * TASKS_A_WORKER


def test_a_worker_without_the_knowledge_base_says_so(cluster, tmp_path):
    with (
        closing(Scheduler(cluster[0], {str(tmp_path / "kb.db"): "12:ab"}, Progress())) as runner,
        pytest.raises(samewho.SamewhoError, match=r"a Dask worker lacks .*kb\.db.*copy it"),
    ):
        list(runner.map(abs, [1]))


def test_the_result_is_the_local_one_even_if_a_worker_is_killed(cluster, records, tmp_path, until):
    address, client = cluster
    local = exported(samewho.resolve(records, jobs=1), tmp_path / "local.jsonl")
    assert exported(samewho.resolve(records, scheduler=address), tmp_path / "whole.jsonl") == local

    processes = client.run(os.getpid)

    def kill_a_busy_worker():
        busy = until(lambda: [worker for worker, tasks in client.processing().items() if len(tasks) > 1])
        os.kill(processes[busy[0]], signal.SIGKILL)

    killer = threading.Thread(target=kill_a_busy_worker)
    killer.start()
    assert exported(samewho.resolve(records, scheduler=address), tmp_path / "broken.jsonl") == local
    killer.join()
    assert len(client.nthreads()) == 1


def test_a_run_waits_for_workers_and_says_when_its_scheduler_is_lost(stories, tmp_path, until):
    with scheduler(tmp_path, until) as (address, process):
        command = [sys.executable, "-m", "samewho", "resolve", stories, "--scheduler", address]
        with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as run:
            assert "waiting for workers" in run.stderr.readline()
            process.kill()
            message = run.stderr.read()
    assert run.returncode == 1
    assert message.endswith("was lost; repeat the command to resume\n")
    assert "Traceback" not in message


def test_an_unreachable_scheduler_is_a_clear_error(cli, stories, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        done = cli("resolve", stories, "--scheduler", address, cwd=tmp_path)
    assert done.returncode == 1
    assert done.stderr.startswith(f"samewho: no Dask scheduler answers at '{address}'; start one")
    assert done.stderr.count("\n") == 1


def test_a_settings_file_cannot_name_a_scheduler(tmp_path):
    (tmp_path / "s.toml").write_text("scheduler = 'tcp://127.0.0.1:1'")
    with pytest.raises(samewho.SamewhoError, match="give it as an option"):
        samewho.resolve("A text.", settings=tmp_path / "s.toml")
