"""The corpora that the shipped models learn from, each brought to what it can teach about OntoNotes-like chains."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from recipes.gap import read_gap
from recipes.litbank import read_litbank
from recipes.written import read_written
from samewho.chains.schemes import Scheme
from samewho.core import Lang
from samewho.core.labelled import Labelled, LabelledMention
from samewho.read.labelled import read_labelled

# GUM's texts in these genres are for non-commercial use only.
_NON_COMMERCIAL = ("essay", "fiction", "letter", "podcast", "whow")
# Of TNE's 3,962 articles, so many are used. Its scheme is not ours, and more would outweigh those that are.
TNE_ARTICLES = 800


def gum(folder: Path) -> Iterator[Labelled]:
    return (document for document in read_labelled(folder) if document.id.split("_")[1] not in _NON_COMMERCIAL)


def litbank(folder: Path) -> Iterator[Labelled]:
    """LitBank has lost its paragraphs, which tell who speaks. One surely began where a quotation follows another."""
    for document in read_litbank(folder):
        yield replace(document, text=re.sub(r'(?<=[.!?]["”]) (?=["“])', "\n", document.text))


def _refers(mention: LabelledMention) -> bool:
    """AnCora also chains predicates, relative pronouns and whole clauses, which OntoNotes and samewho do not."""
    phrase = mention.attributes.get("cat") not in ("rel", "clause", "verb", "other")
    return phrase and not mention.attributes.get("link", "").startswith(("pred", "dx"))


def ancora(folder: Path) -> Iterator[Labelled]:
    for document in read_labelled(folder):
        yield replace(document, mentions=tuple(filter(_refers, document.mentions)))


def treebank_and_more(corpora: Path, lang: Lang) -> list[tuple[Scheme, Labelled]]:
    """The training splits of the corpora that label whole documents, and GAP."""
    if lang == "es":
        return [(Scheme.MAIN, document) for document in ancora(corpora / "ancora_es/coref/train")]
    parts = {
        Scheme.MAIN: gum(corpora / "ontogum/conllu/train"),
        Scheme.WIDE: gum(corpora / "gum/train"),
        Scheme.PEOPLE_AND_PLACES: litbank(corpora / "litbank/train"),
        Scheme.ONE_PRONOUN: read_gap(corpora / "gap/gap-development.tsv"),
    }
    return [(scheme, document) for scheme, documents in parts.items() for document in documents]


def training_documents(corpora: Path, lang: Lang) -> list[tuple[Scheme, Labelled]]:
    documents = treebank_and_more(corpora, lang) + [(Scheme.MAIN, document) for document, _ in read_written(lang)]
    if lang == "en":
        news = islice(read_labelled(corpora / "tne/tne.train.jsonl.gz"), TNE_ARTICLES)
        mail = read_labelled(corpora / "seed_email/seed_email.train.jsonl.gz")
        documents += [(Scheme.SOME_PHRASES, document) for document in (*news, *mail)]
    return documents


def calibration_documents(corpora: Path, lang: Lang) -> list[tuple[Scheme, Labelled]]:
    """The development split, on which only the 20 weights of the pooling are fitted."""
    found = ancora(corpora / "ancora_es/coref/dev") if lang == "es" else read_labelled(corpora / "ontogum/conllu/dev")
    return [(Scheme.MAIN, document) for document in found]
