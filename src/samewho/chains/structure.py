"""Links that a document's structure settles, and that a model could only guess."""

from collections.abc import Iterator, Sequence

import numpy as np

from samewho.chains.codes import Indices
from samewho.chains.traits import Traits
from samewho.language.candidates import Candidate
from samewho.language.definitions import defined_terms
from samewho.language.parse import Parse
from samewho.language.quotes import BY_VERB, Quote


def settled_antecedents(
    parse: Parse, candidates: Sequence[Candidate], turns: Sequence[Quote], quotes: Sequence[Quote], quote: Indices
) -> Indices:
    """Each candidate's sure antecedent, or -1: a defined term's party, and the speaker of an "I".

    `quotes` are the turns and then the quotations, and `quote` is the one that each candidate is in.
    """
    settled = np.full(len(candidates), -1)
    labels: dict[str, int] = {}
    for speaker in (turn.speaker for turn in turns if turn.speaker >= 0):
        label = candidates[speaker]
        first = labels.setdefault(parse.text(label.start, label.end), speaker)
        settled[speaker] = first if first != speaker else -1
    for n in np.flatnonzero(quote >= 0).tolist():
        if (pronoun := candidates[n].pronoun) and (pronoun.person, pronoun.number) == (1, "singular"):
            own = quotes[quote[n]]
            name = candidates[own.speaker].name if 0 <= own.speaker < n else None
            if quote[n] < len(turns) or (own.chance >= BY_VERB and name and name.type == "PER"):
                settled[n] = own.speaker
    for term, meaning in defined_terms(parse, candidates).items():
        settled[term] = meaning
    return settled


def title_holders(parse: Parse, candidates: Sequence[Candidate], traits: Sequence[Traits]) -> Iterator[tuple[int, int]]:
    """Pairs of a bare title, such as "the chancellor", and the last person whose name bore it."""
    holders: dict[str, int] = {}
    for n, (candidate, own) in enumerate(zip(candidates, traits, strict=True)):
        if (name := candidate.name) and own.type == "PER" and not candidate.nested:
            beside = [token for token in parse.children[candidate.head] if parse.deps[token] == "appos"]
            for token in [*range(candidate.start, name.start)[-1:], *beside, candidate.head]:
                holders[parse.lower[token]] = n
        elif own.form == "definite" and own.noun.type == "PER" and own.number == "singular":
            holder = holders.get(parse.lower[candidate.head])
            if holder is not None and {*own.words} <= {*traits[holder].words, own.noun.lemma}:
                yield n, holder
