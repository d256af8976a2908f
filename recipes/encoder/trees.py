"""Tags and trees to learn from: a treebank's, or else those of spaCy's English pipeline."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from recipes.encoder.examples import Example
from recipes.encoder.labelling import covered
from samewho.core.labelled import ROOT, Labelled
from samewho.language.tokens import Gap

if TYPE_CHECKING:
    from spacy.language import Language

_RENAMED = {
    "obj": "dobj",
    "iobj": "dative",
    "nsubj:pass": "nsubjpass",
    "nsubj:outer": "nsubj",
    "csubj:pass": "csubjpass",
    "csubj:outer": "csubj",
    "aux:pass": "auxpass",
    "acl:relcl": "relcl",
    "advcl:relcl": "advcl",
    "compound:prt": "prt",
    "det:predet": "predet",
    "cc:preconj": "preconj",
    "nmod:poss": "poss",
    "nmod:desc": "compound",
    "nmod:unmarked": "npadvmod",
    "obl:unmarked": "npadvmod",
    "obl": "npadvmod",
    "vocative": "npadvmod",
    "discourse": "intj",
    "flat": "compound",
}
_OF_CLAUSE = ("nsubj", "csubj", "aux", "advcl", "mark", "expl", "parataxis", "discourse", "vocative", "cc", "obl")


@dataclass(slots=True)
class Node:
    word: str
    pos: str
    tag: str
    # A position among the document's words; its own for a root.
    head: int
    relation: str


def read_nodes(document: Labelled, lang: str) -> list[Node]:
    """One for each of the document's words. The reader of labelled files keeps no fine tags, so they are read here."""
    lines = Path(document.source).read_text("utf-8").splitlines()
    rows = [row for line in lines if len(row := line.split("\t")) == 10 and "-" not in row[0]]
    return [
        Node(
            row[1].lower(),
            word.tag,
            row[4] if lang == "en" else _spanish_tag(row),
            n if word.parent is None or word.parent == ROOT else word.parent,
            "ROOT" if word.parent == ROOT else word.relation,
        )
        for n, (word, row) in enumerate(zip(document.words, rows, strict=True))
    ]


def _spanish_tag(row: Sequence[str]) -> str:
    """The part of speech and the features, with a mark on a verb that ends in a pronoun, which AnCora leaves out."""
    word, features = row[1].lower(), set(row[5].split("|")) - {"_"}
    bare = word.endswith(("r", "ndo"))
    if features & {"VerbForm=Inf", "VerbForm=Ger"} and not bare:
        features.add("PronType=Prs")
    return f"{row[3]} {'|'.join(sorted(features))}"


def to_english_scheme(nodes: list[Node]) -> None:
    """From Universal Dependencies to the scheme of spaCy's English pipelines, which the rules and a user's own pipeline
    share: a name's last word, a copula and a preposition are heads, and each conjunct hangs from the one before.
    """

    def below(head: int, *relations: str) -> list[int]:
        near = range(max(head - 120, 0), min(head + 120, len(nodes)))
        return [n for n in near if n != head == nodes[n].head and nodes[n].relation.startswith(relations or "")]

    def promote(new: int, old: int, relation: str, moved: Sequence[int]) -> None:
        nodes[new].head, nodes[new].relation = new if nodes[old].head == old else nodes[old].head, nodes[old].relation
        nodes[old].head, nodes[old].relation = new, relation
        for n in set(moved) - {new}:
            nodes[n].head = new

    for n in range(len(nodes)):
        if parts := below(n, "flat"):
            promote(parts[-1], n, "compound", below(n))
            for part in parts[:-1]:
                nodes[part].relation = "compound"
    for n, node in enumerate(nodes):
        for copula in below(n, "cop")[:1]:
            clauses = [c for c in below(n, "conj") if nodes[c].pos in ("VERB", "AUX") or below(c, "cop", "nsubj")]
            adverbs = [c for c in below(n, "advmod") if c < copula or node.pos != "ADJ" or nodes[c].word in _NOT]
            role = "acomp" if node.pos == "ADJ" else "advmod" if node.pos == "ADV" else "attr"
            promote(copula, n, "ccomp" if node.pos == "VERB" else role, [*below(n, *_OF_CLAUSE), *clauses, *adverbs])
    for n, node in enumerate(nodes):
        cases = [c for c in below(n, "case") if nodes[c].tag != "POS"]
        marks = [c for c in below(n, "mark") if nodes[c].tag == "IN" and node.tag == "VBG" and not below(n, "nsubj")]
        for preposition in (cases or marks)[:1]:
            role = node.relation
            promote(preposition, n, "pobj" if cases else "pcomp", [c for c in below(n) if c < preposition])
            if role not in ("ROOT", "conj"):
                nodes[preposition].relation = "agent" if role == "obl:agent" else "prep"
    for n in range(len(nodes)):
        for before, conjunct in pairwise([n, *below(n, "conj")]):
            nodes[conjunct].head = before
            for conjunction in below(conjunct, "cc"):
                if conjunction < conjunct:
                    nodes[conjunction].head = before
    for node in nodes:
        node.relation = _english_relation(node)


_NOT = ("not", "n't", "n’t", "never")


def _english_relation(node: Node) -> str:
    if node.relation == "mark" and node.tag == "TO":
        return "aux"
    if node.relation == "advmod" and node.word in _NOT:
        return "neg"
    if node.relation == "expl" and node.word == "it":
        return "nsubj"
    if node.relation == "xcomp" and node.pos not in ("VERB", "AUX"):
        return "acomp" if node.pos == "ADJ" else "oprd"
    return _RENAMED.get(node.relation, node.relation)


def add_treebank(example: Example, document: Labelled) -> None:
    nodes = read_nodes(document, example.lang)
    if example.lang == "en":
        to_english_scheme(nodes)
    spans = [range(0) if word.empty else covered(example, word.start, word.end) for word in document.words]
    # Of a word that we cut in several, such as "franco-alemán", one part takes its place in the tree.
    place = [span[-1 if example.lang == "en" else 0] if span else None for span in spans]
    sentence = -1
    for word, node, span, at in zip(document.words, nodes, spans, place, strict=True):
        for token in (example.tokens[n] for n in span):
            token.opens = bool(token.opens) or word.sentence != sentence
            sentence = word.sentence
        if at is None or (token := example.tokens[at]).tag:
            continue
        token.tag, token.relation = node.tag, node.relation
        # The two English schemes hang punctuation from different words, so it is learnt from the teacher alone.
        known = example.lang != "en" or node.relation != "punct"
        if known and (place[node.head] != at or node.relation == "ROOT"):
            token.head = place[node.head]


@cache
def _teacher() -> "Language":
    import spacy

    from recipes.spacy_pipelines import stock_pipeline

    return spacy.load(stock_pipeline("en"), exclude=["ner", "attribute_ruler", "lemmatizer", "senter"])


def _paragraphs(example: Example) -> Iterator[tuple[int, int]]:
    starts = [n for n, token in enumerate(example.tokens) if token.gap == Gap.PARAGRAPH]
    return pairwise([*starts, len(example.tokens)])


def add_silver(example: Example) -> None:
    from spacy.tokens import Doc

    tokens, paragraphs = example.tokens, list(_paragraphs(example))
    spaces = [*(token.gap != Gap.NOTHING for token in tokens[1:]), False]
    docs = (Doc(_teacher().vocab, [t.word for t in tokens[start:end]], spaces[start:end]) for start, end in paragraphs)
    for (start, _), doc in zip(paragraphs, _teacher().pipe(docs), strict=True):
        for found in doc:
            token = tokens[start + found.i]
            token.tag, token.relation, token.head = found.tag_, found.dep_, start + found.head.i
            token.opens = bool(found.is_sent_start)
    # Where the teacher cut a labelled name in two or took it for common words, it is wrong.
    for start, end, label in example.names():
        tops = [token for token in tokens[start:end] if token.head is not None and not start <= token.head < end]
        for n, token in enumerate(tokens[start:end], start):
            if len(tops) > 1:
                token.head, token.relation = None, ""
            if n > start and token.gap != Gap.PARAGRAPH:
                token.opens = False
            if label in ("PER", "ORG", "LOC") and token.word.isalpha() and (end - start == 1 or label == "PER"):
                token.tag = token.tag if token.tag == "NNPS" else "NNP"
    example.silver = True
