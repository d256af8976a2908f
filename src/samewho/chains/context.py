"""The second look at each likely link, with what the CRFs say of it and what its two sides were first linked to."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from samewho.chains.codes import Floats, Indices, bucket, encode, mix, stack
from samewho.chains.mentions import Mentions
from samewho.chains.network import Rows, ranks
from samewho.names import compare

# The links of each mention that get a second look: its best few, unless they are hopeless.
SHORTLIST = 8
HOPELESS = 2e-3
# Log-odds beyond this say nothing more.
_CLIP = 8.0
# The names of a chain that are compared: its first few.
_NAMES = 3


def shortlist(rows: Rows, chances: Floats) -> Indices:
    return np.flatnonzero((ranks(rows.first, chances) < SHORTLIST) & (chances > HOPELESS))


@dataclass(slots=True)
class _Group:
    """What some mentions say together."""

    size: int = 0
    last: int = -1
    subjects: int = 0
    opening: str = ""
    genders: Counter[str] = field(default_factory=Counter)
    numbers: Counter[str] = field(default_factory=Counter)
    types: Counter[str] = field(default_factory=Counter)
    heads: set[str] = field(default_factory=set)
    names: list[str] = field(default_factory=list)
    governors: set[int] = field(default_factory=set)
    # The commonest gender, number and type.
    profile: tuple[str, ...] = ("", "", "")

    def add(self, mentions: Mentions, n: int) -> None:
        traits = mentions.traits[n]
        self.size, self.last, self.opening = self.size + 1, n, self.opening or mentions.candidates[n].kind
        self.subjects += bool(mentions.subject[n])
        self.governors.add(mentions.governor[n])
        tallies = self.genders, self.numbers, self.types
        for tally, value in zip(tallies, (traits.gender, traits.number, traits.type), strict=True):
            if value:
                tally[value] += 1
        self.profile = tuple(max(tally, key=tally.__getitem__) if tally else "" for tally in tallies)
        self.heads.add(traits.noun.lemma if traits.words else traits.base)
        if traits.name and traits.name not in self.names and len(self.names) < _NAMES:
            self.names.append(traits.name)


def _worst_relation(name: str, others: list[str]) -> str:
    relations = {compare(name, other).relation for other in others} if name else set()
    order = ("conflict", "equal", "short", "long", "compatible", "different")
    return next((relation for relation in order if relation in relations), f"{bool(name)} {bool(others)}")


def context_rows(mentions: Mentions, rows: Rows, chances: Floats, none: Floats, log_odds: Floats) -> Rows:
    """Adds to the shortlisted rows the features of the chains that the first choices would make.

    `log_odds` are the CRFs' for each row, and NaN beyond the last skip.
    """
    count, i, j = len(mentions), rows.first, rows.second
    starts = np.searchsorted(i, np.arange(count + 1)).tolist()
    seconds, weights, alone = j.tolist(), chances.tolist(), none.tolist()
    chain, groups = list(range(count)), [_Group() for _ in range(count)]
    support, facts = [], []
    for n, traits in enumerate(mentions.traits):
        options = [chain[second] for second in seconds[starts[n] : starts[n + 1]]]
        totals: dict[int, float] = {}
        for option, weight in zip(options, weights[starts[n] : starts[n + 1]], strict=True):
            totals[option] = totals.get(option, 0.0) + weight
        described = {}
        for option in totals:
            g = groups[option]
            head = (traits.noun.lemma if traits.words else traits.base) in g.heads
            words = (head, bool(g.names), g.opening, mentions.governor[n] in g.governors)
            described[option] = (g.size, g.subjects, g.last, words, *g.profile, _worst_relation(traits.name, g.names))
        support += [totals[option] for option in options]
        facts += [described[option] for option in options]
        best = max(totals, key=totals.__getitem__, default=n)
        if best < n and totals[best] > alone[n]:
            chain[n] = best
        groups[chain[n]].add(mentions, n)

    size, subjects, last, *categories = list(zip(*facts, strict=True)) or [()] * 8
    words_, gender, number, kind, relation = map(encode, categories)
    latest = np.array(last, np.intp)
    seen = ~np.isnan(log_odds)
    marginal = np.clip(np.nan_to_num(log_odds), -_CLIP, _CLIP)
    later = np.bincount(j, chances, count)
    anaphor = mix(mentions.kind[i], mentions.person[i])
    features = {
        "chain size": mix(bucket(size), anaphor),
        "chain subjects": mix(bucket(subjects), anaphor),
        "chain's last sentence": mix(bucket(mentions.sentence[i] - mentions.sentence[latest]), anaphor),
        "chain's last mention": mix(latest == j, bucket(i - latest), mentions.subject[latest], mentions.pronoun[i]),
        "chain's words": mix(words_, mentions.kind[i]),
        "chain's gender": mix(gender, mentions.gender[i], mentions.pronoun[i]),
        "chain's number": mix(number, mentions.number[i], mentions.pronoun[i]),
        "chain's type": mix(kind, mentions.type[i], mentions.kind[i]),
        "chain's type and word": mix(kind, gender, mentions.lemma[i]),
        "chain's names": mix(relation, mentions.type[i] == 1),
        "rank": mix(ranks(i, chances), mentions.pronoun[i]),
        "mentioned again": mix(np.minimum(2 * later[i], 4).astype(np.intp), mentions.kind[i]),
        "marginal": mix(seen, (marginal + _CLIP).astype(np.intp), mentions.pronoun[i]),
    }
    floor = HOPELESS / 10
    values = (
        np.log(chances),
        np.log(np.array(support) + floor),
        np.log(none[i] + floor),
        np.log(none[j] + floor),
        np.log(later[j] + floor),
        marginal,
        seen,
    )
    return Rows(i, j, np.hstack([rows.codes, stack(features)]), (np.stack(values, 1) / 4).astype(np.float32))
