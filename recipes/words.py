"""Rebuilds the word tables in `lexicon/data/`. The chain models read them, so train those afterwards.

python -m recipes.words DATA
"""

import argparse
from importlib.resources import files
from pathlib import Path

from recipes.chain_corpora import treebank_and_more
from recipes.datasets import read_rows
from recipes.word_classes import derive_word_classes
from recipes.word_tables import derive_common_words, derive_nouns
from samewho.chains.schemes import Scheme
from samewho.core import LANGUAGES, Lang

# News that tells which words are usually in lower case. None of it is in a test set.
NEWS: dict[Lang, tuple[str, ...]] = {
    "en": ("wikinews_en_2019_2020", "bbc2225", "reuters21578"),
    "es": ("es_fakenews_corpus",),
}
SPANISH_WORDNET = "lexicons/wordnet_es/wn-data-spa.tab"


def build_words(data: Path, wordnet: Path, out: Path) -> None:
    derive_nouns(wordnet, data / SPANISH_WORDNET, out)
    for lang in LANGUAGES:
        documents = treebank_and_more(data / "corpora", lang)
        # GUM repeats the texts of OntoGUM.
        texts = [document.text for scheme, document in documents if scheme != Scheme.WIDE]
        texts += [row["text"] for name in NEWS[lang] for row in read_rows(data / "bulk" / f"{name}.jsonl.gz")]
        derive_common_words(texts, lang, out)
        treebank = {Path(document.source) for scheme, document in documents if scheme == Scheme.MAIN}
        derive_word_classes(sorted(treebank), lang, out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds corpora/, lexicons/ and bulk/")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"), help="WordNet 3.0's files")
    options = parser.parse_args()
    if not (options.wordnet / "data.noun").is_file():
        parser.error(f"{options.wordnet} holds no WordNet; install Debian's wordnet-base, or give --wordnet")
    build_words(options.data, options.wordnet, Path(str(files("samewho.lexicon") / "data")))
