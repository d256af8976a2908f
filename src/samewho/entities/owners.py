"""A short form finds its owner: "Blair" joins Tony Blair or Cherie Blair, by context, or neither."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from samewho.core.summary import MOST_OWNERS, Statistics
from samewho.entities.calibration import Features, Weights, log_odds, probability, shipped_weights
from samewho.entities.evidence import Sample, gather
from samewho.entities.merges import CAUTION, name_features
from samewho.entities.profiles import agreed_link
from samewho.entities.summaries import is_a_model
from samewho.names import ambiguity, dropped_place, generation, is_initials, is_plain_short_form

# This many clusters of a short form are compared at a time.
_AT_A_TIME = 200
# A piece of a thing's name that is this many times as common as the whole is a name of its own: Xbox, Microsoft Xbox.
# So is a name that a knowledge base knows.
_OUTNUMBERS = 3
# A short form is a body's usual one if so many of its documents use it, and they are this share of all that do.
_USERS, _USUAL = 3, 0.4

# Each cause that rules out a join, with the pairs that it holds for.
Conflicts = dict[str, NDArray[np.bool_]]


def owner_features(
    shorts: Sequence[Sample], owners: Sequence[Sample], statistics: Statistics, weights: Mapping[str, float]
) -> tuple[Features, Conflicts]:
    """Matrices with a row for each short form's cluster and a column for each owner, and which pairs conflict."""
    members = [member for sample in (*shorts, *owners) for member in sample.members]
    starts = [np.cumsum([0, *(len(sample.members) for sample in side)]) for side in (shorts, owners)]
    rows, columns = np.arange(starts[0][-1]), starts[0][-1] + np.arange(starts[1][-1])
    evidence = gather(members, statistics, rows, columns)
    counts = np.outer(np.diff(starts[0]), np.diff(starts[1]))

    def mean(matrix: NDArray[np.generic] | float) -> NDArray[np.float64]:
        by_owner = np.add.reduceat(np.asarray(matrix, np.float64), starts[1][:-1], 1)
        return np.asarray(np.add.reduceat(by_owner, starts[0][:-1], 0) / counts)

    context = log_odds({name: value for name, value in evidence.features.items() if name != "name"}, weights)
    best = np.minimum(np.maximum.reduceat(context, starts[1][:-1], 1), 6)
    short_size, owner_size = (np.log([sample.size for sample in side]) for side in (shorts, owners))
    strength = mean(context) + owner_size / 2
    summaries = [member.summary for member in members]
    prior = name_features(summaries[: len(rows)], statistics)
    short, longs = summaries[0], [sample.members[0].summary for sample in owners]
    spellings = {summary.name for summary in summaries[: len(rows)]}
    uses = np.array([np.mean([not spellings.isdisjoint(m.summary.names) for m in sample.members]) for sample in owners])
    users = uses * np.exp(owner_size)
    plain = np.array([is_plain_short_form(short.name, long.name) for long in longs])
    personal = np.array([long.type == "PER" for long in longs])
    kind_dropped = plain & ~personal & np.array([short.name in long.name for long in longs])
    a_body = np.array([long.type == "ORG" for long in longs]) & (short.type == "ORG") & (not short.team)
    usual = plain & a_body & (users >= _USERS) & (users > _USUAL * (users.sum() + 1))
    # Covid is no maker, and Covid-19 none of its models.
    opening = f"{short.name.lower()}-"
    numbered = np.array([short.type == "MISC" and long.name.lower().startswith(opening) for long in longs])
    unattested = short.name.isupper() & (uses == 0) & ~numbered
    links = [agreed_link([member.summary for member in sample.members]) for sample in shorts]
    places_dropped = np.array([dropped_place(short.name, long.name) for long in longs]) if short.type != "PER" else ""
    settings = np.array([[_setting(sample)] for sample in shorts])
    at_home = (settings != "") & (settings == places_dropped)
    linked = np.array([[link is not None] for link in links])
    features: Features = {
        **prior,
        "mean": mean(context),
        "nearest": np.add.reduceat(best, starts[0][:-1], 0) / np.diff(starts[0])[:, None],
        "against rivals": strength - np.logaddexp.reduce(strength, 1, keepdims=True),
        # The logarithm of their number, where all are as large. A famous bearer has little to fear from stray ones.
        "rivals": np.logaddexp.reduce(owner_size) - owner_size,
        "name": mean(evidence.features["name"]),
        "acronym": float(short.name.isupper()),
        # The corpus's own dictionary: documents that give the longer name and go on to use the short form.
        "share of its uses": users / (users.sum() + 1),
        "its usual short form": usual | (numbered & (owner_size >= short_size[:, None])),
        "a rival's documents use it": np.minimum(np.log1p(users.sum() - users), 2.5),
        "given name": np.array([long.type == "PER" and long.name.split()[0] == short.name for long in longs]),
        "owner is a person": personal,
        "owner's ambiguity": np.array([ambiguity(long.name, long.type, statistics.name_shares) for long in longs]),
        "own size": short_size[:, None],
        **{name: mean(evidence.features[name]) for name in ("one is a person", "other gender", "same document")},
        "linked alone": linked,
        "only its kind is dropped": kind_dropped & a_body,
        "only a place's kind is dropped": kind_dropped & ~a_body,
        "only its country is dropped": at_home,
        "an acronym that no owner uses": unattested,
        "same guess": mean(evidence.features["same guess"]),
    }
    outnumbers = short_size[:, None] - owner_size > math.log(_OUTNUMBERS)
    pieces = np.where(personal, short.type != "PER", ~(plain | at_home))
    plain_acronym = np.array([is_initials(short.name, long.name) or short.name in long.name for long in longs])
    far_fetched = ~(plain_acronym | numbered) & np.array([long.lang == short.lang for long in longs])
    doubtful = short.name.isupper() & far_fetched & (users < 2)
    father = np.array([generation(long.name) == "jr" for long in longs]) & (generation(short.name) == "")
    conflicts = {
        "conflict": mean(evidence.conflicts) > 0.5,
        "a name of its own": outnumbers & (pieces | linked | unattested | doubtful),
        "a chance expansion": unattested & far_fetched & (short_size[:, None] > 0),
        # One "USA" that joined the United Steelworkers of America would bring the whole country along.
        "a known place": np.array([[link is not None and link.type == "LOC"] for link in links]) & ~kind_dropped,
        "another country's": (settings != "") & (places_dropped != "") & ~at_home,
        "a model": np.array([long.type != "PER" and is_a_model(long.name, short.name) for long in longs]) & ~numbered,
        "a father": father & (outnumbers | (mean(evidence.features["same document"]) > 0)),
    }
    return features, {name: np.broadcast_to(found, counts.shape) for name, found in conflicts.items()}


def _setting(sample: Sample) -> str:
    """The country that most of a cluster's documents are about, of those that are about one."""
    countries = Counter(member.summary.country for member in sample.members if member.summary.country)
    return next((code for code, count in countries.most_common(1) if 2 * count > countries.total()), "")


def forbidden(conflicts: Conflicts) -> NDArray[np.bool_]:
    return np.asarray(np.any(list(conflicts.values()), 0))


def caution(features: Features) -> float:
    """As in a merge, a thing needs only the better odds."""
    return CAUTION * float(features["person"] or features["place"]) * (1 - float(features["person's rare full name"]))


def find_owners(
    shorts: Sequence[Sample],
    owners: Sequence[Sample],
    statistics: Statistics,
    lean: float = 0.0,
    weights: Weights | None = None,
) -> Iterator[tuple[int, int, float]]:
    """Yields (short form, owner, probability). A short form has one owner, so it never joins two namesakes."""
    weights = weights or shipped_weights()
    largest = sorted(range(len(owners)), key=lambda n: -owners[n].size)[:MOST_OWNERS]
    rivals = [owners[n] for n in largest]
    for first in range(0, len(shorts) if owners else 0, _AT_A_TIME):
        features, conflicts = owner_features(shorts[first : first + _AT_A_TIME], rivals, statistics, weights["pairs"])
        odds = np.where(forbidden(conflicts), -np.inf, log_odds(features, weights["owners"]))
        for short, row in enumerate(odds, first):
            if row[best := int(row.argmax())] + lean > caution(features):
                yield short, largest[best], float(probability(row[best]))
