"""Puts a corpus's names and chains on the tokens of an example."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence

from recipes.encoder.examples import Example, name_classes
from samewho.core.labelled import LabelledMention
from samewho.language.tokens import Gap
from samewho.lexicon import LEXICONS

Name = tuple[int, int, str]
_NOMINAL = ("NN", "PRP", "NOUN", "PROPN", "PRON")


def covered(example: Example, start: int, end: int) -> range:
    """The tokens that overlap these offsets."""
    tokens = example.tokens
    return range(bisect_right(tokens, start, key=lambda t: t.end), bisect_left(tokens, end, key=lambda t: t.start))


def add_names(example: Example, names: Iterable[Name], *, unmarked: Sequence[str] = ()) -> None:
    """`unmarked` are the labels that the corpus leaves out. The label "MISC NORP" is either of the two."""
    doubt = (0, *name_classes(unmarked, first=True), *name_classes(unmarked, first=False))
    for token in example.tokens:
        token.name = (0,) if token.word.islower() else doubt
    for start, end, labels in names:
        span = covered(example, start, end)
        if example.lang == "en" and len(span) > 1 and example.tokens[span[0]].word == "the":
            span = span[1:]
        for n in span:
            token = example.tokens[n]
            token.name = name_classes(labels.split(), first=n == span[0] or token.gap == Gap.PARAGRAPH)


def anchor(example: Example, mention: LabelledMention) -> int | None:
    """The token that stands for a mention: its head, the conjunction of a list, or the verb of a dropped subject."""
    tokens, span = example.tokens, covered(example, mention.start, mention.end)
    if not span:
        return None
    if mention.zero:
        near = range(max(span[0] - 12, 0), min(span[0] + 4, len(tokens)))
        helpers = [n for n in near if tokens[n].head == span[0] and tokens[n].relation in ("aux", "cop")]
        return next((n for n in [*helpers, span[0]] if "VerbForm=Fin" in tokens[n].tag), span[0])
    if all(tokens[n].head is None for n in span):
        return _guess_head(example, span)
    tops = [n for n in span if tokens[n].head == n or tokens[n].head not in span]
    nouns = [n for n in tops if tokens[n].tag.startswith(_NOMINAL)]
    placed = [n for n in nouns if tokens[n].head is not None and tokens[n].relation != "compound"]
    head = placed[0] if placed else (nouns or [n for n in tops if tokens[n].word.isalnum()] or span)[-1]
    if not tokens[head].label and any(tokens[n].head == head and tokens[n].relation == "conj" for n in span):
        return next((n for n in span if n > head and tokens[n].relation == "cc"), head)
    if tokens[head].label:
        after = next((n for n in span if n > head and not (tokens[n].label and tokens[n].name[0] % 2 == 0)), span.stop)
        if any(tokens[n].head == head and tokens[n].relation == "conj" for n in range(after, span.stop)):
            return next((n for n in range(after, span.stop) if tokens[n].relation == "cc"), head)
    return head


def _guess_head(example: Example, span: range) -> int:
    """With no tree, as in the Spanish texts that we wrote, it is the first word that is no determiner."""
    lexicon = LEXICONS[example.lang]
    words = [
        n for n in span if example.tokens[n].word.lower() not in lexicon.stop_words and example.tokens[n].word.isalnum()
    ]
    return words[0] if words else span[-1]


def add_chains(example: Example, mentions: Sequence[LabelledMention], *, complete: bool, edges: bool) -> None:
    """With `complete`, a token that stands for no mention has no antecedent and is none; otherwise it is unknown."""
    for token in example.tokens:
        token.asks = token.offered = complete and token.word[0].isalnum()
    sizes = Counter(mention.chain for mention in mentions)
    for mention in sorted(mentions, key=lambda m: (sizes[m.chain] == 1, m.start - m.end)):
        if (n := anchor(example, mention)) is None or (token := example.tokens[n]).chain is not None:
            continue
        # Other schemes chain predicates and appositives, and ours does not.
        if complete or token.relation not in ("attr", "appos", "oprd"):
            token.chain, token.asks, token.offered = mention.chain, True, True
        if edges and not mention.zero:
            span = covered(example, mention.start, mention.end)
            token.first, token.last = span[0], span[-1]


def add_one_pronoun(example: Example, mentions: Sequence[LabelledMention]) -> None:
    """As in GAP: a pronoun, and two names of which at most one is its referent. Other pronouns are unknown."""
    tokens, pronouns = example.tokens, LEXICONS[example.lang].pronouns
    spans = {mention: covered(example, mention.start, mention.end) for mention in mentions}
    asked = [m for m, span in spans.items() if len(span) == 1 and tokens[span[0]].word.lower() in pronouns]
    if not asked:
        return
    pronoun, at = asked[-1], spans[asked[-1]][0]
    right, wrong = (
        {n for m in mentions if m is not pronoun and (m.chain == pronoun.chain) == same for n in spans[m]}
        for same in (True, False)
    )
    right_words, wrong_words = ({tokens[n].word for n in side if tokens[n].word.istitle()} for side in (right, wrong))
    for n, token in enumerate(tokens[:at]):
        shared = token.word in right_words & wrong_words and n not in right | wrong
        token.offered = token.word.lower() not in pronouns and token.relation != "compound" and not shared
        if n not in wrong and (token.word in right_words if right else token.word not in wrong_words):
            token.chain = pronoun.chain
    tokens[at].chain = pronoun.chain
    tokens[at].asks = any(token.offered and token.chain for token in tokens[:at])


def listed_names(text: str, groups: Iterable[str]) -> list[Name]:
    """Every occurrence of the names in groups such as "P Ana Ruiz;Ruiz", the longest first."""
    labels = {name: LETTERS[group[0]] for group in groups if group[:1] in LETTERS for name in group[2:].split(";")}
    labels = {name.strip(): label for name, label in labels.items() if name.strip()}
    if not labels:
        return []
    pattern = "|".join(map(re.escape, sorted(labels, key=len, reverse=True)))
    return [(*found.span(), labels[found.group()]) for found in re.finditer(rf"(?<!\w)(?:{pattern})(?!\w)", text)]


LETTERS = {"P": "PER", "O": "ORG", "L": "LOC", "M": "MISC", "N": "NORP"}
