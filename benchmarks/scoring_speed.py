"""The CPU time of scoring a million mentions, from files and as one corpus-wide clustering.

python benchmarks/scoring_speed.py [--mentions N]
"""

import argparse
import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from samewho.read.labelled import read_labelled
from samewho.scoring.documents import score_documents
from samewho.scoring.metrics import score_chains
from samewho.scoring.protocol import Protocol

CHAIN_SIZE = 5
DOCUMENT_SIZE = 200


def labels(count: int, wrong: float, rng: random.Random) -> tuple[list[int], list[int]]:
    """The chain of each mention in a key, and in a response that puts a share of them in a chain at random."""
    chains = max(count // CHAIN_SIZE, 1)
    key = [rng.randrange(chains) for _ in range(count)]
    return key, [rng.randrange(chains) if rng.random() < wrong else chain for chain in key]


def clusters(chains: Iterable[int]) -> list[list[int]]:
    groups = defaultdict(list)
    for mention, chain in enumerate(chains):
        groups[chain].append(mention)
    return list(groups.values())


def conll(name: int, chains: Iterable[int]) -> str:
    """A mention of two words in every sentence of five."""
    sentence = "d 0 0 The ({0}\nd 0 1 mayor {0})\nd 0 2 spoke -\nd 0 3 again -\nd 0 4 . -\n\n"
    return f"#begin document ({name}); part 000\n{''.join(map(sentence.format, chains))}#end document\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mentions", type=int, default=1_000_000)
    count, rng = parser.parse_args().mentions, random.Random(0)
    for wrong in (0.2, 0.5, 1.0):
        key, response = map(clusters, labels(count, wrong, rng))
        start = time.process_time()
        f1 = score_chains([key], [response])["conll"].f1
        print(f"one clustering, {wrong:.0%} at random: {time.process_time() - start:.1f} s (CoNLL F1 {100 * f1:.1f})")
    documents = [labels(DOCUMENT_SIZE, 0.2, rng) for _ in range(count // DOCUMENT_SIZE)]
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("key.conll", "response.conll")]
        for side, path in enumerate(paths):
            path.write_text("".join(conll(n, document[side]) for n, document in enumerate(documents)))
        start = time.process_time()
        f1 = score_documents(read_labelled(paths[0]), read_labelled(paths[1]), Protocol()).scores["conll"].f1
        print(f"CoNLL files, 20% at random: {time.process_time() - start:.1f} s (CoNLL F1 {100 * f1:.1f})")


if __name__ == "__main__":
    main()
