"""What each encoder learns from, and each corpus's share of the subwords that it reads."""

import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from recipes.chain_corpora import ancora, gum, litbank
from recipes.datasets import read_rows
from recipes.encoder import labelling, trees
from recipes.encoder.examples import Example
from recipes.encoder.labelling import LETTERS, Name
from recipes.encoder.noise import NamePool, name_list
from recipes.gap import read_gap
from recipes.written import read_written
from samewho.core import Lang
from samewho.core.labelled import Labelled
from samewho.read.labelled import read_labelled

LABELS = Path(__file__).parent / "labels"
# Only so much of each Spanish article was labelled.
LABELLED_CHARACTERS = 1000
_ANCORA = {"person": "PER", "organization": "ORG", "location": "LOC", "other": "MISC"}
_NO_MISC = ("MISC", "NORP")


@dataclass(frozen=True, slots=True)
class Corpus:
    share: float
    # A document is tokenised and parsed only when it is drawn.
    documents: dict[str, Callable[[], Example]]


def _model_labels(name: str) -> dict[str, list[str]]:
    path = LABELS / f"{name}.txt"
    rows = [line.split("|") for line in path.read_text("utf-8").splitlines()] if path.exists() else []
    return {row[0]: row[1:] for row in rows}


def _example(text: str, lang: Lang, names: list[Name] | None, unmarked: tuple[str, ...], *, parsed: bool) -> Example:
    example = Example.of(text, lang)
    if names is not None:
        labelling.add_names(example, names, unmarked=unmarked)
    if parsed and lang == "en":
        trees.add_silver(example)
    return example


def _names(data: Path, name: str, share: float, unmarked: tuple[str, ...] = (), *, parsed: bool = False) -> Corpus:
    def build(record: dict[str, Any]) -> Example:
        either = {"MISC": "MISC NORP"}
        names = [(n["start"], n["end"], either.get(n["type"], n["type"])) for n in record["names"]]
        return _example(record["text"], record["lang"], names, unmarked, parsed=parsed)

    return Corpus(share, {r["id"]: partial(build, r) for r in read_rows(data / f"corpora/ner/{name}.train.jsonl.gz")})


def _listed(document: Labelled, labels: dict[str, list[str]]) -> list[Name] | None:
    return labelling.listed_names(document.text, labels[document.id]) if document.id in labels else None


def _partly_chained(document: Labelled, names: list[Name] | None, scheme: int, *, edges: bool = False) -> Example:
    example = _example(document.text, "en", names, (), parsed=True)
    labelling.add_chains(example, document.mentions, complete=False, edges=edges)
    example.scheme = scheme
    return example


def _one_pronoun(document: Labelled, names: list[Name] | None) -> Example:
    example = _example(document.text, "en", names, (), parsed=True)
    labelling.add_one_pronoun(example, document.mentions)
    return example


def _knowref(document: Labelled, pool: NamePool) -> Example:
    """Its names may disagree with the pronoun, which would teach that gender means nothing. They are replaced."""
    example, chance = _one_pronoun(document, None), random.Random(document.id)
    gender = "female" if any(t.asks and t.word.lower() in ("she", "her") for t in example.tokens) else "male"
    spans = [labelling.covered(example, mention.start, mention.end) for mention in document.mentions]
    named = [span for span in spans if span and all(example.tokens[n].tag == "NNP" for n in span)]
    return example.with_words({(span.start, span.stop): pool.person(gender, chance)[0] for span in named})


def _treebank(document: Labelled, lang: Lang, names: list[Name] | None) -> Example:
    example = _example(document.text, lang, names, (), parsed=False)
    trees.add_treebank(example, document)
    labelling.add_chains(example, document.mentions, complete=True, edges=True)
    return example


def _ancora(document: Labelled) -> Example:
    lines = Path(document.source).read_text("utf-8").splitlines()
    names: list[Name] = []
    for word, line in zip(document.words, (line for line in lines if line[:1].isdigit()), strict=True):
        place, _, kind = line.partition("NER=")[2].split("|")[0].partition("-")
        if kind in _ANCORA:
            names.append((word.start if place == "B" else names.pop()[0], word.end, _ANCORA[kind]))
    return _treebank(document, "es", names)


def _written(lang: Lang, share: float) -> Corpus:
    def build(document: Labelled, names: list[Name]) -> Example:
        example = _example(document.text, lang, [(a, b, LETTERS[letter]) for a, b, letter in names], (), parsed=True)
        labelling.add_chains(example, document.mentions, complete=True, edges=True)
        return example

    return Corpus(share, {document.id: partial(build, document, names) for document, names in read_written(lang)})


def _news(data: Path, name: str, lang: Lang, share: float) -> Corpus:
    labels, documents = _model_labels(name), dict[str, Callable[[], Example]]()
    for record in read_rows(data / f"bulk/{name}.jsonl.gz"):
        if (key := str(record["id"])) in labels:
            text = record["text"][:LABELLED_CHARACTERS].rpartition(" ")[0]
            documents[key] = partial(_example, text, lang, labelling.listed_names(text, labels[key]), (), parsed=True)
    return Corpus(share, documents)


def _lists(lang: Lang, pool: NamePool, share: float) -> Corpus:
    def build(seed: int) -> Example:
        text, names = name_list(lang, pool, random.Random(seed))
        return _example(text, lang, names, (), parsed=False)

    return Corpus(share, {str(seed): partial(build, seed) for seed in range(2000)})


def english(data: Path, pool: NamePool) -> dict[str, Corpus]:
    folder = data / "corpora"
    of_tne, of_gap, of_gum = map(_model_labels, ("tne", "gap", "gum"))
    tne = [d for d in read_labelled(folder / "tne/tne.train.jsonl.gz") if d.id in of_tne]
    gap = read_gap(folder / "gap/gap-development.tsv")
    mail = read_labelled(folder / "seed_email/seed_email.train.jsonl.gz")
    knowref = read_labelled(folder / "knowref/knowref.train.jsonl.gz")
    ontogum, novels = gum(folder / "ontogum/conllu/train"), litbank(folder / "litbank/train")
    return {
        "ontogum": Corpus(17, {d.id: partial(_treebank, d, "en", _listed(d, of_gum)) for d in ontogum}),
        "tne": Corpus(25, {d.id: partial(_partly_chained, d, _listed(d, of_tne), 1) for d in tne}),
        "litbank": Corpus(7, {d.id: partial(_partly_chained, d, None, 2, edges=True) for d in novels}),
        "mail": Corpus(1, {d.id: partial(_partly_chained, d, None, 3) for d in mail}),
        "gap": Corpus(12, {d.id: partial(_one_pronoun, d, _listed(d, of_gap)) for d in gap}),
        "knowref": Corpus(0.8, {d.id: partial(_knowref, d, pool) for d in knowref}),
        "written": _written("en", 8),
        "lists": _lists("en", pool, 0.7),
        "uner-ewt": _names(data, "uner-ewt", 13, _NO_MISC, parsed=True),
        "redocred": _names(data, "redocred", 7, parsed=True),
        "crossner": _names(data, "crossner", 4),
        "wnut17": _names(data, "wnut17", 1.5, ("NORP",)),
        "btc": _names(data, "btc", 1, _NO_MISC),
        "multiner-lk": _names(data, "multiner-lk", 1, _NO_MISC),
    }


def english_texts(data: Path, pool: NamePool) -> dict[str, Corpus]:
    """For a student, which needs no labels. Names are marked where they are known, so that they can be swapped."""

    def texts(share: float, documents: Iterable[Labelled], labels: str = "") -> Corpus:
        known = _model_labels(labels)
        return Corpus(
            share, {d.id: partial(_example, d.text, "en", _listed(d, known), (), parsed=False) for d in documents}
        )

    def news(share: float, name: str) -> Corpus:
        rows = enumerate(read_rows(data / f"bulk/{name}.jsonl.gz"))
        return texts(share, (Labelled(id=str(n), text=row["text"]) for n, row in rows))

    folder = data / "corpora"
    named = {"uner-ewt": 7, "redocred": 8, "crossner": 3, "wnut17": 1, "btc": 1, "multiner-lk": 2}
    return {
        "bbc": news(16, "bbc2225"),
        "reuters": news(7, "reuters21578"),
        "wikinews": news(3, "wikinews_en_2019_2020"),
        "tne": texts(20, read_labelled(folder / "tne/tne.train.jsonl.gz"), "tne"),
        "ontogum": texts(10, gum(folder / "ontogum/conllu/train"), "gum"),
        "gap": texts(9, read_gap(folder / "gap/gap-development.tsv"), "gap"),
        "litbank": texts(5, litbank(folder / "litbank/train")),
        "mail": texts(2, read_labelled(folder / "seed_email/seed_email.train.jsonl.gz")),
        "written": texts(5, (document for document, _ in read_written("en"))),
        "lists": _lists("en", pool, 1),
        **{name: _names(data, name, share) for name, share in named.items()},
    }


def spanish(data: Path, pool: NamePool) -> dict[str, Corpus]:
    return {
        "ancora": Corpus(76, {d.id: partial(_ancora, d) for d in ancora(data / "corpora/ancora_es/coref/train")}),
        "written": _written("es", 9),
        "news": _news(data, "es_fakenews_corpus", "es", 8),
        "lists": _lists("es", pool, 1),
        "meddocan": _names(data, "meddocan", 1, _NO_MISC),
    }
