"""Checks the scorer against the reference scorers' own cases and their figures on WikiCoref.

python benchmarks/scorer_agreement.py DATA    # the folder that holds scorer_cases/ and corpora/wikicoref/
"""

import argparse
import json
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from samewho.read.labelled import read_labelled
from samewho.scoring.documents import score_documents
from samewho.scoring.metrics import Score
from samewho.scoring.protocol import MentionMatch, Protocol, Zeros

TOLERANCE = 1e-4
MATCHINGS = {"exact": MentionMatch.EXACT, "head": MentionMatch.HEAD, "partial-corefud": MentionMatch.PARTIAL}
# Recall, precision and F1 from the CoNLL reference scorer (commit f49f3f8). It cuts off after two decimals.
WIKICOREF = {
    "dcoref": {"muc": (60.42, 61.56, 60.99), "bcub": (43.34, 53.53, 47.90), "ceafe": (50.89, 42.70, 46.44)},
    "scoref": {"muc": (49.55, 69.44, 57.83), "bcub": (34.42, 57.97, 43.19), "ceafe": (33.09, 46.66, 38.72)},
}

# A name, the score that we give, and the expected one.
Check = tuple[str, Score, Score]


@cache
def scores(key: Path, response: Path, protocol: Protocol) -> dict[str, Score]:
    return score_documents(read_labelled(key), read_labelled(response), protocol).scores


def cases(folder: Path) -> Iterator[Check]:
    for row in json.loads((folder / "expected.json").read_text()):
        # This one measures how far spans overlap, and ignores chains.
        if row["metric"] == "mention_overlap":
            continue
        zeros = Zeros(row["zero_match_method"]) if row.get("keep_zeros") else Zeros.NONE
        # These are CoNLL files with the CorefUD scorer's values; the rest agree by default.
        corefud_blanc = True if folder.name == "corefud_conll" else None
        protocol = Protocol(match=MATCHINGS[row.get("matching", "exact")], zeros=zeros, corefud_blanc=corefud_blanc)
        found = scores(folder / row["key"], folder / row["response"], protocol)[row["metric"]]
        yield f"{row['case']} {row['metric']}", found, Score(row["precision"], row["recall"], row["f1"])


def wikicoref(folder: Path) -> Iterator[Check]:
    for system, metrics in WIKICOREF.items():
        found = scores(folder / "key-OntoNotesScheme.conll", folder / f"{system}-OntoNotesScheme.conll", Protocol())
        for metric, (recall, precision, f1) in metrics.items():
            yield f"{system} {metric}", found[metric], Score(precision / 100, recall / 100, f1 / 100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    sets = {name: cases(data / "scorer_cases" / name) for name in ("conll", "corefud_conll", "corefud")}
    sets["wikicoref"] = wikicoref(data / "corpora/wikicoref")
    failed = False
    for name, checks in sets.items():
        gaps = []
        for case, found, expected in checks:
            gaps.append(max(abs(a - b) for a, b in zip(found, expected, strict=True)))
            if gaps[-1] > TOLERANCE:
                failed = True
                print(f"  {case}: {found}, expected {expected}")
        print(f"{name}: {sum(gap <= TOLERANCE for gap in gaps)} of {len(gaps)} agree; largest gap {max(gaps):.1e}")
    sys.exit(failed)


if __name__ == "__main__":
    main()
