import re
from collections import defaultdict
from pathlib import Path

import pytest

import samewho
from samewho.scoring.metrics import score_chains


def unmark(marked):
    text, opened, chains = "", [], defaultdict(set)
    for opening, chain, plain in re.findall(r"(\[)|\](\d)|([^\[\]]+)", marked):
        text += plain
        if opening:
            opened.append(len(text))
        elif chain:
            chains[chain].add((opened.pop(), len(text)))
    return text, [spans for spans in chains.values() if len(spans) > 1]


CORPUS = [
    unmark(text) for text in (Path(__file__).parent / "labelled.txt").read_text("utf-8").strip().split("\n\n")[1:]
]
TEXTS = {"en": CORPUS[:8], "es": CORPUS[8:]}


def conll(lang, given=False, **options):
    texts, keys = zip(*TEXTS[lang], strict=True)
    records = [
        {"text": text, "mentions": [{"start": a, "end": b} for chain in key for a, b in chain]}
        for text, key in zip(texts, keys, strict=True)
    ]
    responses = []
    for document in samewho.resolve(records, lang=lang, given_mentions=given, **options).documents:
        chains = defaultdict(set)
        for mention in document.mentions:
            if mention.kind != "zero":
                chains[mention.chain].add((mention.start, mention.end))
        responses.append(list(chains.values()))
    return 100 * score_chains(keys, responses, singletons=False)["conll"].f1


@pytest.mark.parametrize(("lang", "floor"), [("en", 80), ("es", 75)])
def test_the_default_holds_its_floor(lang, floor):
    assert conll(lang) >= floor


@pytest.mark.parametrize(("lang", "floor"), [("en", 85), ("es", 85)])
def test_given_mentions_hold_their_floor(lang, floor):
    assert conll(lang, given=True) >= floor


@pytest.mark.parametrize("lang", ["en", "es"])
def test_skipcor_as_published_works_and_the_default_beats_it(lang):
    assert 40 <= conll(lang, chains="skipcor") < conll(lang)
