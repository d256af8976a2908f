"""CPU time and peak memory of the whole job on long or awkward documents, each at two sizes."""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from recipes.datasets import read_rows
from samewho.lexicon.name_frequencies import shares


def names(count: int) -> list[str]:
    """As in a register, first names and surnames recur."""
    chance = random.Random(0)
    given, surnames = sorted(shares("male") | shares("female")), sorted(shares("surname"))
    first, last = ([word.title() for word in chance.sample(*each)] for each in ((given, 2000), (surnames, 20_000)))
    return [f"{chance.choice(first)} {chance.choice(last)}" for _ in range(count)]


def news(count: int) -> str:
    articles = (row["text"] for row in read_rows(options.data / "bulk/bbc2225.jsonl.gz"))
    return re.match(rf"(?:\S+\s+){{{count}}}", "\n\n".join(articles))[0]


CASES: dict[str, tuple[Callable[[int], str], tuple[int, ...]]] = {
    "baseline": (lambda _: "Ilse Varnhagen runs the Corvane Institute.", (1,)),
    "words": (news, (50_000, 200_000)),
    "no-spaces": (lambda size: "".join(random.Random(0).choices("abcdefgHIJ.,-", k=size)), (250_000, 1_000_000)),
    "names": (lambda size: "\n".join(names(size)), (12_500, 50_000)),
    "names-in-a-line": (lambda size: ", ".join(names(size)), (12_500, 50_000)),
}


def measure(text: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.txt").write_text(text, encoding="utf-8")
        command = [sys.executable, "-m", "samewho", "resolve", "a.txt", "--jobs", "1"]
        process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    failure = ", FAILED" if status else ""
    return f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, {usage.ru_maxrss * 1024 / 1e6:.0f} MB{failure}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cases", nargs="*", help=f"any of {', '.join(CASES)}; all by default")
    options = parser.parse_args()
    for case in options.cases or CASES:
        make, sizes = CASES[case]
        for size in sizes:
            print(f"{case}, {size:,}: {measure(make(size))}", flush=True)
