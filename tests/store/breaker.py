"""Runs a command many times, each in a folder of its own, and breaks it at another point each time.

    breaker.py kill|interrupt|fill COUNT FOLDER START_STORE|- ARGUMENT...

The models load once, and each run is a fork. `whole` holds a run that was not broken.
"""

import gc
import os
import resource
import shutil
import signal
import sqlite3
import sys
import traceback
from pathlib import Path

import samewho
from samewho.cli import main

how, count, folder, start, *arguments = sys.argv[1:]
statements = 0


def watch(last):
    connect = sqlite3.connect

    def step(_):
        global statements
        statements += 1
        if statements == last and how == "kill":
            os.kill(os.getpid(), signal.SIGKILL)

    class Interrupted(sqlite3.Connection):
        def execute(self, *args):
            nonlocal last
            if how == "interrupt" and 0 < last <= statements:
                last = 0
                signal.raise_signal(signal.SIGINT)
            return super().execute(*args)

    def watched(path, *args, **options):
        connection = connect(path, *args, **options, factory=Interrupted)
        if "s.db" in str(path):
            connection.set_trace_callback(step)
        return connection

    sqlite3.connect = watched


def run(name, last=0, room=None):
    place = Path(folder, name)
    place.mkdir()
    if start != "-":
        shutil.copy(start, place / "s.db")
    if child := os.fork():
        return os.waitpid(child, 0)
    os.chdir(place)
    os.dup2(os.open("stderr", os.O_WRONLY | os.O_CREAT), 2)
    if room:
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    watch(last)
    sys.argv[1:] = arguments
    try:
        main()
    except SystemExit as end:
        print(end.code, file=sys.stderr)
    except BaseException:
        traceback.print_exc()
    finally:
        Path("statements").write_text(str(statements))
        os._exit(0)


signal.signal(signal.SIGINT, signal.default_int_handler)
warm = ["Ilse Varnhagen spoke in Leeds.", "Varnhagen left.", "Ilse Varnhagen sang."]
samewho.resolve(warm if arguments[0] == "resolve" else [], jobs=1)
gc.freeze()
run("whole")
total = int(Path(folder, "whole/statements").read_text())
for n in range(int(count)):
    if how == "fill":
        run(str(n), room=4096 * 2 ** (n + 1))
    else:
        run(str(n), last=1 + n * (total - 2) // (int(count) - 1))
