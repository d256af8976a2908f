"""Quotations and their speakers, against the model-labelled sample in labels/quotations.tsv.

python benchmarks/quotations.py DATA [--errors]
"""

import argparse
from collections import Counter
from pathlib import Path

import samewho
from recipes.datasets import read_rows


def labels():
    lines = (Path(__file__).parent / "labels/quotations.tsv").read_text(encoding="utf-8").splitlines()[1:]
    return [(file, id, int(start), who) for file, id, start, who in (line.split("\t") for line in lines)]


def measure(data, show_errors):
    labelled = labels()
    wanted = {id for _, id, _, _ in labelled}
    files = sorted({file for file, _, _, _ in labelled})
    rows = [row for file in files for row in read_rows(data / f"bulk/{file}.jsonl.gz") if row["id"] in wanted]
    counts = {"en": Counter(), "es": Counter()}
    with samewho.resolve(rows, jobs=1) as corpus:
        found = {(quote.document, quote.start): quote for quote in corpus.quotes()}
        for _, id, start, who in labelled:
            document, quote = corpus.document(id), found.get((id, start))
            speaker = corpus.entity(quote.speaker) if quote and quote.speaker else None
            right = bool(speaker) and any(name in speaker.name for name in who.split("|") if name not in "x-")
            counts[document.lang].update(
                quotations=who != "x",
                found=bool(quote) and who != "x",
                offered=bool(quote),
                named=who not in "x-",
                attributed=bool(speaker),
                right=right,
                confidence=quote.confidence if speaker else 0,
            )
            if show_errors and not right and (speaker or who not in "x-"):
                got = (speaker.name, quote.confidence) if speaker else "no speaker" if quote else "not found"
                print(who, got, repr(document.text[max(start - 150, 0) : (quote.end if quote else start) + 60]))
    for lang, c in counts.items():
        print(
            f"{lang}: {c['quotations']} quotations, {c['named']} with a named speaker. "
            f"Found: P {c['found'] / c['offered']:.1%}, R {c['found'] / c['quotations']:.1%}. "
            f"Speakers: P {c['right'] / c['attributed']:.1%}, R {c['right'] / c['named']:.1%}, "
            f"mean confidence {c['confidence'] / c['attributed']:.1%}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--errors", action="store_true")
    options = parser.parse_args()
    measure(options.data, options.errors)
