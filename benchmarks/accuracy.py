"""Scores the command line on the gold sets, from raw text, by the measures of `samewho score`.

    python benchmarks/accuracy.py DATA [SET...] [--flags "--kb kb.index"]

Without a SET it runs every one. `mixed` puts the John Smiths among the BBC's articles, and `speed` times that corpus
against spaCy's stock pipeline, both on every core.
"""

import argparse
import json
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

import gold

from recipes.datasets import gold_rows, read_rows
from samewho.scoring.tasks import score_namesakes

# Each is one entity throughout the BBC's articles.
FAMOUS = """Tony Blair, Gordon Brown, Michael Howard, Charles Kennedy, David Blunkett, Jack Straw, Jose Mourinho,
    Arsene Wenger, Andy Roddick, Roger Federer, Martin Scorsese, Clint Eastwood, Bill Gates, Kelly Holmes,
    Paula Radcliffe, Microsoft, Yukos, China, Germany, Japan"""


class Product:
    def __init__(self, folder, flags):
        self.texts, self.store, self.flags = folder / "texts.jsonl", folder / "store.db", flags

    @staticmethod
    def _run(*arguments):
        done = subprocess.run([sys.executable, "-m", "samewho", *arguments], capture_output=True, encoding="utf-8")
        return sys.exit(done.stderr) if done.returncode else done.stdout

    def _write(self, rows):
        """Neither the order nor the ids give the labels away. Ids break ties, so the seed is fixed."""
        random.Random(0).shuffle(order := list(range(len(rows))))
        ids = [f"d{n}" for n in sorted(range(len(rows)), key=order.__getitem__)]
        records = ({"id": id, "lang": row["lang"], "text": row["text"]} for id, row in zip(ids, rows, strict=True))
        self.texts.write_text("".join(sorted(json.dumps(record) + "\n" for record in records)), encoding="utf-8")
        return ids

    def resolve(self, rows):
        """Each row's mentions, and the seconds that the run took."""
        ids, started = self._write(rows), time.perf_counter()
        self._run("resolve", self.texts, "-o", self.store, *self.flags)
        seconds, lines = time.perf_counter() - started, self._run("export", self.store).split("\n")
        self.store.unlink()
        found = {record["id"]: record["mentions"] for record in map(json.loads, filter(None, lines))}
        return [found.get(id, []) for id in ids], seconds

    def namesakes(self, rows):
        by_name, keys, responses = defaultdict(list), {}, {}
        for row in rows:
            by_name[row["query"]].append(row)
        for name, own in by_name.items():
            keys[name] = gold.people(own, self._write(own))
            answer = json.loads(self._run("namesakes", name, self.texts, "--json", *self.flags))
            responses[name] = [person["documents"] for person in answer["people"]]
        return score_namesakes(keys, responses)


def kept_whole(rows, found):
    """The mean share of a famous name's documents in its largest entity, or 0 where it shares that with another."""
    largest = []
    for name in re.split(r",\s+", FAMOUS):
        places = ((re.search(rf"\b{name}\b", row["text"]), row, own) for row, own in zip(rows, found, strict=True))
        labels = Counter(gold.answer(row, own, *at.span()) for at, row, own in places if at)
        [(entity, size)] = labels.most_common(1)
        largest.append((entity, size / labels.total()))
    owners = Counter(entity for entity, _ in largest)
    return fmean(share * (owners[entity] == 1) for entity, share in largest)


def mixed(product, data):
    smiths, news = gold_rows(data, "john-smith"), list(read_rows(data / "bulk/bbc2225.jsonl.gz"))
    found, _ = product.resolve(smiths + news)
    split, whole = gold.first_mentions(smiths, found[: len(smiths)]), kept_whole(news, found[len(smiths) :])
    return f"{gold.shown(split)}; famous names kept whole {100 * whole:.1f}"


def speed(product, data):
    import spacy

    from recipes.spacy_pipelines import stock_pipeline

    rows, folder = list(read_rows(data / "bulk/bbc2225.jsonl.gz")), stock_pipeline("en")
    product.resolve(rows[:5])
    started = time.perf_counter()
    for _ in spacy.load(folder).pipe((row["text"] for row in rows), batch_size=8, n_process=os.cpu_count()):
        pass
    theirs, ours = time.perf_counter() - started, product.resolve(rows)[1]
    words = sum(len(row["text"].split()) for row in rows)
    return f"{theirs / ours:.2f} times stock spaCy: {words / ours:,.0f} against {words / theirs:,.0f} words/s"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*")
    parser.add_argument("--flags", default="", help="added to `resolve` and `namesakes`")
    options = parser.parse_args()
    tasks = {name: task for task, name, *_ in (path.name.split(".") for path in sorted(options.data.glob("gold/*.gz")))}
    with tempfile.TemporaryDirectory() as folder:
        product = Product(Path(folder), shlex.split(options.flags))
        for name in options.sets or tasks:
            if name in ("mixed", "speed"):
                result = (mixed if name == "mixed" else speed)(product, options.data)
            elif name not in tasks:
                parser.error(f"there is no set {name}; there are {', '.join(tasks)}, mixed and speed")
            elif tasks[name] == "namesakes":
                result = gold.shown(product.namesakes(gold_rows(options.data, name)))
            else:
                rows = gold_rows(options.data, name)
                result = gold.shown(getattr(gold, tasks[name])(rows, product.resolve(rows)[0]))
            print(f"{name}: {result}", flush=True)


if __name__ == "__main__":
    main()
