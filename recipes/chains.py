"""Trains the chain models in `chains/data/` on the encoders that ship.

python -m recipes.chains DATA [en] [es]
"""

import argparse
import logging
from importlib.resources import files
from pathlib import Path

from recipes.chain_corpora import calibration_documents, training_documents
from samewho.chains.schemes import Scheme
from samewho.core import LANGUAGES, Lang
from samewho.pipeline.progress import Progress
from samewho.training.chains import train_chains
from samewho.training.examples import Aligned
from samewho.training.run import parse_all, training_pool, writing_model


def build_chains(corpora: Path, lang: Lang, jobs: int | None) -> None:
    documents, held_out = training_documents(corpora, lang), calibration_documents(corpora, lang)
    # GUM and OntoGUM share their texts.
    texts = list(dict.fromkeys(document.text for _, document in [*documents, *held_out]))
    parses = dict(zip(texts, parse_all(texts, lang, jobs, Progress()), strict=True))
    calibration = [Aligned.of(parses[each.text], each, Scheme.MAIN, use_vectors=True) for _, each in held_out]
    path = Path(str(files("samewho.chains") / "data" / f"{lang}.npz"))
    with writing_model(path) as stream, training_pool(jobs, Progress()) as pool:
        own = [parses[document.text] for _, document in documents]
        train_chains(documents, own, pool, calibration=calibration).save(stream)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds corpora/")
    parser.add_argument("languages", nargs="*", default=LANGUAGES)
    parser.add_argument("--jobs", type=int, help="worker processes (default: one for each core)")
    options = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S", level=logging.INFO)
    for language in options.languages:
        build_chains(options.data / "corpora", language, options.jobs)
