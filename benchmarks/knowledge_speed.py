"""Speed and memory of knowledge bases, in CPU time: `python benchmarks/knowledge_speed.py DATA SCRATCH [INDEX]`.

SCRATCH is the folder of knowledge_accuracy.py, whose analysed documents are linked here. INDEX keeps the index that
this builds.
"""

import bz2
import gzip
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from recipes.knowledge.gold import gold_documents
from samewho.knowledge import open_knowledge
from samewho.knowledge.index import Index

BUILD = "from samewho.cli.kb import kb; kb()"
DUMP_COPIES = 20


def build(label, source, output):
    command = [sys.executable, "-c", BUILD, "build", source, "-o", output]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    seconds, size = usage.ru_utime + usage.ru_stime, output.stat().st_size / 1e6
    print(
        f"build {label}: {seconds:.1f} s, peak {usage.ru_maxrss * 1024 / 1e6:.0f} MB, index {size:.1f} MB", flush=True
    )
    return seconds


def builds(data, folder):
    """Runs first, since a child's peak memory counts its parent's at the start."""
    entities = data / "kb" / "entities.jsonl.gz"
    with gzip.open(entities, "rb") as lines, gzip.open(folder / "tenth.gz", "wb") as tenth:
        tenth.writelines(line for number, line in enumerate(lines) if number % 10 == 0)
    build("a tenth of the entities", folder / "tenth.gz", folder / "tenth.db")
    build("all the entities", entities, folder / "kb.db")
    samples = data / "kb" / "samples" / "wikidata"
    with bz2.open(samples / "dump-100-items.json.bz2") as large, gzip.open(samples / "humans.jsonl.gz") as small:
        items = [line.strip().rstrip(b",") for line in (*large, *small) if len(line) > 3]
    with gzip.open(folder / "dump.gz", "wb", compresslevel=1) as dump:
        for copy in range(DUMP_COPIES):
            dump.writelines(item.replace(b'"id": "Q', b'"id": "Q%d0' % (copy + 1), 1) + b"\n" for item in items)
    megabytes = DUMP_COPIES * sum(map(len, items)) / 1e6
    seconds = build(f"{megabytes:.0f} MB of Wikidata items", folder / "dump.gz", folder / "dump.db")
    print(f"  {megabytes / seconds:.0f} MB of JSON a second")


def look_ups(data, path):
    """Each name once, so that no cache helps. Every other name is in no record, and costs a phrase query too."""
    with gzip.open(data / "kb" / "entities.jsonl.gz", "rt", encoding="utf-8") as lines:
        labels = random.Random(0).sample(sorted({json.loads(line)["label"] for line in lines}), 20_000)
    names = [name if n % 2 else f"{name} {labels[n - 1].split()[-1]}" for n, name in enumerate(labels)]
    index, start = Index(path), time.process_time()
    for name in names:
        index.named(name, "en") or index.search(name, "en")
    print(f"look-ups: {len(names) / (time.process_time() - start):,.0f} a second")


def linking(contexts, specs):
    start = time.process_time()
    knowledge = open_knowledge(specs)
    print(f"open {len(specs)} index and the gazetteer: {1000 * (time.process_time() - start):.0f} ms")
    for state in ("new to it", "seen before"):
        start = time.process_time()
        count = sum(map(len, knowledge.link(contexts)))
        print(f"  link {count:,} summaries, {state}: {1e6 * (time.process_time() - start) / count:.0f} µs each")


def main(data, scratch, kept=None):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        builds(data, folder)
        look_ups(data, folder / "kb.db")
        contexts = [each.context for each in gold_documents(data, scratch, "entities.lgl")]
        os.environ["SAMEWHO_CACHE"] = name
        start = time.process_time()
        open_knowledge([]).close()
        print(f"build the gazetteer: {time.process_time() - start:.1f} s")
        linking(contexts, [])
        linking(contexts, [str(folder / "kb.db")])
        if kept:
            shutil.copy(folder / "kb.db", kept)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
