"""Speed and memory of the whole command, and how they grow. Run it on a quiet machine.

    python benchmarks/scale.py DATA SCRATCH [PART...] [--chains N]

The parts are workers, reuters, clustering, one-name, latency and plot. SCRATCH keeps the stores and the results, which
`latency` and `plot` read. Memory is the peak of the sum over the command's processes, with shared pages counted once.
"""

import argparse
import gzip
import json
import shutil
import statistics
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import psutil
import synthetic

from samewho.query import entities
from samewho.scoring.tasks import b_cubed_of_labels
from samewho.store import Store

# The command line, with a line on standard output at the start of each stage.
STAGED = """
import sys, time
from samewho.cli import main, terminal
def stage(self, title, unit, total):
    print(title, time.time(), time.process_time(), sep="\\t")
terminal.ProgressBars.stage, terminal.ProgressBars.advance = stage, lambda *_: None
if __name__ == "__main__":
    try:
        main()
    finally:
        stage(None, "", "", 0)
"""


def measure(*arguments):
    """Seconds in all and by stage, the writer's CPU seconds by stage, and megabytes."""
    started, peak = time.time(), 0
    process = psutil.Popen([sys.executable, "-c", STAGED, *map(str, arguments)], stdout=subprocess.PIPE, text=True)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_full_info().pss for p in (process, *process.children(recursive=True))))
        with suppress(psutil.TimeoutExpired):
            process.wait(1)
    seconds = time.time() - started
    marks = [line.split("\t") for line in process.stdout.read().splitlines()]
    if not marks or marks[-2][0] != "Naming":
        sys.exit(f"{arguments} failed")
    stages = {a[0]: [round(float(b[n]) - float(a[n]), 1) for n in (1, 2)] for a, b in pairwise(marks)}
    return {"seconds": round(seconds, 1), "MB": peak // 10**6, "stages": stages}


def fresh(path):
    for file in path.parent.glob(path.name + "*"):
        file.unlink()
    return path


def sample(data, scratch, corpus, step):
    path = scratch / f"{corpus}-{step}.jsonl"
    with gzip.open(data / f"bulk/{corpus}.jsonl.gz", "rt", encoding="utf-8") as lines:
        chosen = list(lines)[::step]
    path.write_text("".join(chosen), encoding="utf-8")
    return path, {"documents": len(chosen), "words": sum(len(json.loads(line)["text"].split()) for line in chosen)}


def loop(count):
    return sum(n * n % 7 for n in range(count))


def workers(options):
    path, size = sample(options.data, options.scratch, "bbc2225", 2)
    for jobs in (1, 2):
        with ProcessPoolExecutor(jobs) as pool:
            started = time.time()
            list(pool.map(loop, [10_000_000] * 16))
            pure = {"a pure loop": round(time.time() - started, 2)}
        yield f"{jobs}", size | pure | measure("resolve", path, "-o", fresh(options.scratch / "bbc.db"), "--jobs", jobs)


def reuters(options):
    for step in (10, 1):
        path, size = sample(options.data, options.scratch, "reuters21578", step)
        yield f"1/{step}", size | measure("resolve", path, "-o", fresh(options.scratch / "reuters.db"))


def invented(options, chains, *, one_name):
    """Building the store is not timed, and is done once."""
    name = f"{'one-name' if one_name else 'zipf'}-{chains}"
    unclustered, known, path = (options.scratch / f"{name}{end}" for end in (".read", ".json", ".db"))
    if not known.exists():
        known.write_text(json.dumps(synthetic.build(fresh(unclustered), chains, one_name=one_name)))
    shutil.copy(unclustered, fresh(path))
    result, store = measure("resolve", "-o", path), Store(path)
    found, answers = store.column("SELECT entity FROM members ORDER BY summary"), json.loads(known.read_text())
    scores = [round(100 * score, 1) for score in b_cubed_of_labels(answers, found)]
    size = {"chains": chains, "entities": len(set(answers)), "names": len(store.names), "bytes": path.stat().st_size}
    store.close()
    return str(chains), size | result | {"B3 P, R and F1": scores}


def clustering(options):
    return (invented(options, options.chains // share, one_name=False) for share in (100, 10, 1))


def one_name(options):
    return (invented(options, count, one_name=True) for count in (10_000, 30_000, 100_000))


def latency(options):
    """The median of five, after a run that warms the caches."""
    largest = max(options.scratch.glob("*.db"), key=lambda path: path.stat().st_size)
    text, short = options.scratch / "short.txt", options.scratch / "short.store"
    text.write_text("Ilse Varnhagen runs the Corvane Institute. She lives in Leeds.")
    commands = {"--help": ["--help"], "one short text": ["resolve", text, "-o", short]}
    for path in {largest, options.scratch / "reuters.db"}:
        store = Store(path)
        commands[f"entities {path.name}"] = ["entities", path]
        commands[f"show {path.name}"] = ["show", path, entities.search(store)[0].id]
        store.close()
    for title, arguments in commands.items():
        times = []
        for _ in range(6):
            fresh(short)
            started = time.time()
            subprocess.run([sys.executable, "-m", "samewho", *map(str, arguments)], check=True, capture_output=True)
            times.append(time.time() - started)
        yield title, {"seconds": round(statistics.median(times[1:]), 2)}


def plot(options):
    from matplotlib import pyplot

    results = json.loads((options.scratch / "results.json").read_text())
    figure, panels = pyplot.subplots(1, 2, figsize=(9, 3.4), layout="constrained")
    series = {
        "reuters": "Reuters, whole job (documents)",
        "clustering": "Zipf names (chains)",
        "one-name": "One name (chains)",
    }
    for (part, label), marker in zip(series.items(), "os^", strict=True):
        rows = sorted(results[part].values(), key=lambda row: row["seconds"])
        sizes = [row.get("chains") or row["documents"] for row in rows]
        for panel, key in zip(panels, ("seconds", "MB"), strict=True):
            panel.loglog(sizes, [row[key] for row in rows], marker=marker, label=label)
            panel.set(xlabel="size", ylabel=key)
    panels[0].axline((1e3, 1), (1e4, 10), color="grey", linestyle=":", label="Linear growth")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    figure.savefig(options.scratch / "growth.png", dpi=110)
    return ()


PARTS = {part.__name__.replace("_", "-"): part for part in (workers, reuters, clustering, one_name, latency, plot)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("parts", nargs="*", default=PARTS)
    parser.add_argument("--chains", type=int, default=1_570_000)
    options = parser.parse_args()
    options.scratch.mkdir(parents=True, exist_ok=True)
    file = options.scratch / "results.json"
    for part in options.parts:
        for title, result in PARTS[part](options):
            print(part, title, json.dumps(result), flush=True)
            results = json.loads(file.read_text()) if file.exists() else {}
            results.setdefault(part, {})[title] = result
            file.write_text(json.dumps(results))


if __name__ == "__main__":
    main()
