"""The second look at each likely link, with what the CRFs say of it and what its two sides were first linked to."""

from dataclasses import dataclass, field

import numpy as np

from samewho.chains.codes import Floats, Indices, bucket, encode, mix, stack
from samewho.chains.known_names import relation
from samewho.chains.mentions import Mentions
from samewho.chains.network import Rows, ranks
from samewho.chains.traits import Traits

# The links of each mention that get a second look: its best few, unless they are hopeless.
SHORTLIST = 8
HOPELESS = 2e-3
# Log-odds beyond this say nothing more.
_CLIP = 8.0
# The names of a chain that are compared: its first few.
_NAMES = 3
_RELATIONS = ("conflict", "equal", "short", "long", "compatible", "different")


def shortlist(rows: Rows, chances: Floats) -> Indices:
    return np.flatnonzero((ranks(rows.first, chances) < SHORTLIST) & (chances > HOPELESS))


@dataclass(slots=True)
class _Group:
    """What the mentions of a chain say together, so far."""

    first: int
    last: int = -1
    size: int = 0
    subjects: int = 0
    # The commonest gender, number and type, and the votes for each value.
    profile: list[str] = field(default_factory=lambda: ["", "", ""])
    votes: dict[str, int] = field(default_factory=dict)
    heads: set[str] = field(default_factory=set)
    names: list[str] = field(default_factory=list)
    governors: set[int] = field(default_factory=set)

    def add(self, n: int, traits: Traits, head: str, governor: int, subject: bool) -> None:
        self.size, self.last, self.subjects = self.size + 1, n, self.subjects + subject
        self.governors.add(governor)
        self.heads.add(head)
        for place, value in enumerate((traits.gender, traits.number, traits.type)):
            if value:
                self.votes[value] = votes = self.votes.get(value, 0) + 1
                if votes > self.votes.get(self.profile[place], 0):
                    self.profile[place] = value
        if traits.name and len(self.names) < _NAMES and traits.name not in self.names:
            self.names.append(traits.name)

    def worst_relation(self, name: str) -> str:
        if not (name and self.names):
            return f"{bool(name)} {bool(self.names)}"
        return min((relation(name, other) for other in self.names), key=_RELATIONS.index)


def context_rows(mentions: Mentions, rows: Rows, chances: Floats, none: Floats, log_odds: Floats) -> Rows:
    """Adds to the shortlisted rows the features of the chains that the first choices would make.

    `log_odds` are the CRFs' for each row, and NaN beyond the last skip.
    """
    count, i, j = len(mentions), rows.first, rows.second
    starts = np.searchsorted(i, np.arange(count + 1)).tolist()
    seconds, weights, alone = j.tolist(), chances.tolist(), none.tolist()
    governors, subjects = mentions.governor.tolist(), mentions.subject.tolist()
    chain, groups = list(range(count)), dict[int, _Group]()
    support, facts, largest = [], [], 0
    for n, traits in enumerate(mentions.traits):
        head = traits.noun.lemma if traits.words else traits.base
        if starts[n] < starts[n + 1]:
            options = [chain[second] for second in seconds[starts[n] : starts[n + 1]]]
            totals = dict.fromkeys(options, 0.0)
            for option, weight in zip(options, weights[starts[n] : starts[n + 1]], strict=True):
                totals[option] += weight
            described = {}
            for option in totals:
                g = groups.get(option) or _Group(option, option)
                shared = 4 * (head in g.heads) + 2 * bool(g.names) + (governors[n] in g.governors)
                counts = g.size, g.subjects, g.first, g.last, shared, 3 * g.size // max(largest, 1)
                described[option] = (*counts, *g.profile, g.worst_relation(traits.name))
            support += [totals[option] for option in options]
            facts += [described[option] for option in options]
            best = max(totals, key=totals.__getitem__)
            if best < n and totals[best] > alone[n]:
                chain[n] = best
        group = groups[chain[n]] = groups.get(chain[n]) or _Group(n)
        group.add(n, traits, head, governors[n], subjects[n])
        largest = max(largest, group.size)

    columns = list(zip(*facts, strict=True)) or [()] * 10
    size, as_subject, first, latest, words, share = (np.array(column, np.intp) for column in columns[:6])
    gender, number, kind, names = map(encode, columns[6:])
    seen = ~np.isnan(log_odds)
    marginal = np.clip(np.nan_to_num(log_odds), -_CLIP, _CLIP)
    later = np.bincount(j, chances, count)
    anaphor = mix(mentions.kind[i], mentions.person[i])
    features = {
        "chain size": mix(bucket(size), anaphor),
        "chain subjects": mix(bucket(as_subject), anaphor),
        "chain's last sentence": mix(bucket(mentions.sentence[i] - mentions.sentence[latest]), anaphor),
        "chain's last mention": mix(latest == j, bucket(i - latest), mentions.subject[latest], mentions.pronoun[i]),
        "chain's words": mix(words, mentions.kind[first], mentions.kind[i]),
        "chain's prominence": mix(share, mentions.sentence[first] < 2, mentions.subject[first], anaphor),
        "chain's gender": mix(gender, mentions.gender[i], mentions.pronoun[i]),
        "chain's number": mix(number, mentions.number[i], mentions.pronoun[i]),
        "chain's type": mix(kind, mentions.type[i], mentions.kind[i]),
        "chain's type and word": mix(kind, gender, mentions.lemma[i]),
        "chain's names": mix(names, mentions.type[i] == 1),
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
