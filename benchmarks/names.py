"""Scores the name matcher beside its rivals on the held-out half of each file of pairs.

python benchmarks/names.py DATA [--half tuning]

LogicV2 is included if nomenklatura is installed. Speed is pairs per second of CPU time, on the first pass over the
pairs, after each matcher has loaded its word lists, and then again, when it has met each name before.
"""

import argparse
import time
from importlib.util import find_spec
from pathlib import Path

from rapidfuzz import fuzz, utils

from recipes.names.pairs import FILES, ancora_pairs, labelled_pairs
from samewho import match
from samewho.names import compare


def logic_v2(pairs):
    from followthemoney import StatementEntity
    from followthemoney.dataset import Dataset
    from nomenklatura.matching import LogicV2

    dataset, config = Dataset.make({"name": "names"}), LogicV2.default_config()

    def record(name, type):
        # LogicV2 caches by id, so each record has its own.
        data = {"id": f"r{time.perf_counter_ns()}", "schema": "Person" if type == "PER" else "Organization"}
        return StatementEntity.from_data(dataset, data | {"properties": {"name": [name]}})

    records = [(record(pair.a, pair.type), record(pair.b, pair.type)) for pair in pairs]
    return (LogicV2.compare(a, b, config).score >= 0.7 for a, b in records)


MATCHERS = {
    "samewho": lambda pairs: (match(pair.a, pair.b, type=pair.type).match for pair in pairs),
    "rules alone": lambda pairs: (compare(pair.a, pair.b, pair.type).match for pair in pairs),
    "samewho, no type": lambda pairs: (match(pair.a, pair.b).match for pair in pairs),
    "samewho --strict": lambda pairs: (match(pair.a, pair.b, strict=True).match for pair in pairs),
    "WRatio": lambda pairs: (fuzz.WRatio(pair.a, pair.b, processor=utils.default_process) >= 80 for pair in pairs),
} | ({"LogicV2": logic_v2} if find_spec("nomenklatura") else {})


def timed(matcher, pairs):
    pending = matcher(pairs)
    start = time.process_time()
    answers = list(pending)
    return answers, len(pairs) / (time.process_time() - start)


def report(title, pairs, warm_up):
    print(f"{title}: {len(pairs):,} pairs")
    for name, matcher in MATCHERS.items():
        list(matcher(warm_up))
        answers, speed = timed(matcher, pairs)
        _, again = timed(matcher, pairs)
        right = sum(answer and pair.same for answer, pair in zip(answers, pairs, strict=True))
        found, true = sum(answers), sum(pair.same for pair in pairs)
        print(
            f"  {name:17} P {right / found:6.1%}  R {right / true:6.1%}  F1 {2 * right / (found + true):6.1%}"
            f"  {speed:8,.0f} pairs/s, {again:8,.0f} again"
        )


def calibration(pairs):
    scored = [(match(pair.a, pair.b, type=pair.type).score, pair.same) for pair in pairs]
    for low, high in ((0, 0.001), (0.001, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1.001)):
        scores, same = zip(*((score, same) for score, same in scored if low <= score < high), strict=True)
        mean, true = sum(scores) / len(same), sum(same) / len(same)
        print(f"score from {low}: {len(same):,} pairs, mean {mean:.2f}, {true:.0%} true")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=["held-out", "tuning"], default="held-out")
    args = parser.parse_args()
    held_out = args.half == "held-out"
    sets = {file: [pair for pair in labelled_pairs(args.data, file) if pair.held_out == held_out] for file in FILES}
    sets["AnCora, names within a document"] = list(ancora_pairs(args.data, "test" if held_out else "dev"))
    warm_up = [pair for pair in labelled_pairs(args.data, "wikidata_pairs") if pair.held_out != held_out][:200]
    for title, pairs in sets.items():
        report(title, pairs, warm_up)
    calibration([pair for pairs in sets.values() for pair in pairs])


if __name__ == "__main__":
    main()
