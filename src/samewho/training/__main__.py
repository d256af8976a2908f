"""Rebuilds the word tables and the chain models that ship: `python -m samewho.training DATA`."""

import argparse
import gzip
import json
import logging
import sys
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from samewho.chains.schemes import Scheme
from samewho.core import LANGUAGES, InputError, Lang, SamewhoError
from samewho.pipeline.progress import Progress
from samewho.training.chains import train_chains
from samewho.training.corpora import training_documents
from samewho.training.run import parse_all, save, training_pool, whole_file
from samewho.training.word_classes import derive_word_classes
from samewho.training.words import derive_common_words, derive_nouns

# News that tells which words are usually in lower case. None of it is in a test set.
NEWS: dict[Lang, tuple[str, ...]] = {
    "en": ("wikinews_en_2019_2020", "bbc2225", "reuters21578"),
    "es": ("es_fakenews_corpus",),
}
SPANISH_WORDNET = "lexicons/wordnet_es/wn-data-spa.tab"
PARTS = ("words", *LANGUAGES)

log = logging.getLogger("samewho")


def _news(data: Path, lang: Lang) -> Iterator[str]:
    for name in NEWS[lang]:
        with gzip.open(data / "bulk" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            yield from (json.loads(line)["text"] for line in lines)


def build_words(data: Path, wordnet: Path, out: Path) -> None:
    log.info("Deriving the word tables")
    derive_nouns(wordnet, data / SPANISH_WORDNET, out)
    for lang in LANGUAGES:
        documents = training_documents(data / "corpora", lang)
        # GUM repeats the texts of OntoGUM.
        texts = [document.text for scheme, document in documents if scheme != Scheme.WIDE]
        derive_common_words([*texts, *_news(data, lang)], lang, out)
        treebank = {Path(document.source) for scheme, document in documents if scheme == Scheme.MAIN}
        derive_word_classes(sorted(treebank), lang, out)


def build_chains(data: Path, lang: Lang, out: Path, jobs: int | None) -> None:
    path, documents = out / f"{lang}.npz", training_documents(data / "corpora", lang)
    log.info("Training %s on %d documents", path.name, len(documents))
    with whole_file(path) as stream:
        parses = parse_all([document.text for _, document in documents], lang, jobs, Progress())
        with training_pool(jobs, Progress()) as pool:
            save(train_chains(documents, parses, pool), stream, path)


def main() -> None:
    arguments = argparse.ArgumentParser(prog="python -m samewho.training", description=__doc__)
    arguments.add_argument("data", type=Path, help="the folder that holds corpora/, lexicons/ and bulk/")
    arguments.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"), help="WordNet 3.0's files")
    arguments.add_argument("--only", choices=PARTS, action="append", help="build this part alone; repeatable")
    arguments.add_argument("--jobs", type=int, help="worker processes (default: one for each core)")
    options = arguments.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    log.setLevel(logging.INFO)
    parts, package = options.only or PARTS, Path(str(files("samewho")))
    if not (options.data / "corpora").is_dir():
        raise InputError(f"{options.data} holds no corpora/; give the folder of the training data")
    if "words" in parts:
        if not (options.wordnet / "data.noun").is_file():
            raise InputError(f"{options.wordnet} holds no WordNet; install Debian's wordnet-base, or give --wordnet")
        # The chain models read these tables, so they come first.
        build_words(options.data, options.wordnet, package / "lexicon" / "data")
    for lang in LANGUAGES:
        if lang in parts:
            build_chains(options.data, lang, package / "chains" / "data", options.jobs)


if __name__ == "__main__":
    try:
        main()
    except (SamewhoError, OSError) as error:
        sys.exit(f"samewho: {error}")
