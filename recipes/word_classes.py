"""Derives the tables of `samewho.lexicon.word_classes` from the tags of a treebank."""

import gzip
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from samewho.core import Lang
from samewho.lexicon.word_classes import WordClass

# A class that a word has less often than this is a slip of the treebank, or too rare to guess.
LEAST_SHARE = 0.05
_PLAIN: dict[str, WordClass] = {"NOUN": "noun", "ADJ": "adjective", "NUM": "adjective", "ADV": "adverb"}


def _class(pos: str, features: str, lang: Lang) -> WordClass:
    if pos == "NOUN" and "Gender=" in features and lang == "es":
        return "feminine" if "Gender=Fem" in features else "masculine"
    if pos not in ("VERB", "AUX"):
        return _PLAIN.get(pos, "other")
    if lang == "en":
        return "past" if "Tense=Past" in features else "nonfinite" if "VerbForm=Ger" in features else "verb"
    return "nonfinite" if "VerbForm=Fin" not in features else "third" if "Person=3" in features else "verb"


def derive_word_classes(treebank: Iterable[Path], lang: Lang, out: Path) -> None:
    counts: dict[str, Counter[WordClass]] = defaultdict(Counter)
    for path in treebank:
        for row in (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()):
            if row[0].isdecimal() and row[1].isalpha() and row[3] != "PROPN":
                counts[row[1].lower()][_class(row[3], row[5], lang)] += 1
    lines = (
        f"{word}\t{' '.join(name for name, count in seen.most_common() if count >= LEAST_SHARE * seen.total())}"
        for word, seen in sorted(counts.items())
    )
    (out / f"classes_{lang}.tsv.gz").write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))
