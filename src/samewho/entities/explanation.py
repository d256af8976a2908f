"""A decision's reasons in words: the features that moved it, by topic, and the largest first."""

from collections import ChainMap, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property

from samewho.core.results import Reason
from samewho.core.summary import Statistics, Summary
from samewho.entities.blocking import compare_typed
from samewho.entities.contributions import NOTHING_SHARED, Weighing
from samewho.entities.occupations import occupations
from samewho.entities.similarity import VIEWS, bags
from samewho.lexicon.terms import terms
from samewho.names import ambiguity, is_known_to_be_rare

# From a document's id to the spelling of each term in it.
Spellings = Callable[[str], Mapping[str, str]]

_SHOWN = 6
# Shared words are taken from this many members of each side.
_QUOTED = 3
# A topic that moves the log-odds by less is not worth a line.
_LEAST = 0.1
# The logarithm of a name's bearers above which it is called common.
_COMMON = 3.0

_TOPICS = {
    "name": (
        *("bias", "person", "place", "name", "team", "acronym", "owner is a person", "given name"),
        *("only its kind is dropped", "only a place's kind is dropped", "only its country is dropped"),
    ),
    "bearers": (
        *("person's ambiguity", "common person's name", "rare full name", "person's rare full name", "coined word"),
        *("thing's ambiguity", "one word of a person", "one word of a thing", "a kind of body", "owner's ambiguity"),
        "smaller side of a common name",
    ),
    "near": ("near", "near centroids"),
    "document": ("document", "document centroids"),
    NOTHING_SHARED: (NOTHING_SHARED, "brevity", "both have roles", "mean"),
    "work": ("same field", "other field", "same job", "strangers"),
    "link": ("same link", "one is linked", "linked alone"),
    "guess": ("same guess", "other guess"),
    "country": ("same country", "other country"),
    "block": ("smaller side", "larger side", "block's size", "block's mean", "low odds", "own size"),
    "rivals": ("against rivals", "rivals"),
    "uses": (
        "share of its uses",
        "its usual short form",
        "a rival's documents use it",
        "an acronym that no owner uses",
    ),
}
_TOPIC_OF = {feature: topic for topic, features in _TOPICS.items() for feature in features}
_SHARED = {
    "role": "Their descriptions share {}.",
    "phrases": "The names and descriptions around them share {}.",
    "near": "The sentences about them share {}.",
    "document": "The documents share {}.",
    "labels": "A knowledge base's entry for one and the other's sentences share {}.",
}
# What is said of a topic when it counts for one entity, and when it counts against.
_WORDS = {
    "guess": ("A knowledge base's best guess is the same for both.", "A knowledge base's best guesses differ."),
    "country": ("The documents are about one country.", "The documents are about different countries."),
    "block": ("The name's other documents point to one bearer.", "The name's other documents point to several."),
    "rivals": ('No other owner of "{a}" fits as well.', 'Other longer names may own "{a}".'),
    "uses": ('Documents that give "{b}" also use "{a}".', 'The documents that give "{b}" do not call it "{a}".'),
    "link": ("A knowledge base knows the name.", "Only one has a match in a knowledge base."),
    "same document": ("Both are in one document.", "Their document treats them as two."),
    "same place": ("Both are in the same place.", ""),
    "other gender": ("", "One is written of as a man, and the other as a woman."),
    "one is a person": ("", "One was taken for a person, and the other was not."),
    "caution": ("", "A false merge is counted as worse than a missed one."),
    "lean": ("You set --lean above 0.", "You set --lean below 0."),
}
_CONFLICTS = {
    "team": "One is written of as a team, and the other as a place.",
    "country": "It is a kind of body, and the documents are about different countries.",
    "a name of its own": '"{a}" is in far more documents than "{b}", so it counts as a name of its own.',
    "a chance expansion": 'No document gives "{a}" for "{b}".',
    "a known place": '"{a}" is a known place.',
    "another country's": '"{b}" is another country\'s.',
    "a model": '"{b}" is a model of "{a}".',
    "a father": '"{b}" is named after "{a}".',
}


def quoted(phrases: Iterable[str]) -> str:
    return ", ".join(f'"{phrase}"' for phrase in list(phrases)[:_SHOWN])


def by_size(reasons: Iterable[Reason]) -> list[Reason]:
    """A rule decides alone, so it comes before all that was weighed."""
    return sorted(reasons, key=lambda reason: -abs(float("inf") if reason.size is None else reason.size))


def of_names(a: Summary, b: Summary) -> str:
    found, both = compare_typed((a.name, a.type), (b.name, b.type)), f'"{a.name}" and "{b.name}"'
    short, long = (b, a) if found.relation == "long" else (a, b)
    if a.name == b.name:
        return f'Both are called "{a.name}".'
    if found.relation in ("conflict", "different"):
        return f"The names {both} {'conflict' if found.relation == 'conflict' else 'are different'}."
    if found.relation in ("short", "long"):
        return f'"{short.name}" can be short for "{long.name}".'
    return f"{both} are variants of one name (rule: {found.rule})."


def reasons(weighing: Weighing, statistics: Statistics, spellings: Spellings) -> list[Reason]:
    return by_size(_Wording(weighing, statistics, spellings).reasons())


class _Wording:
    def __init__(self, weighing: Weighing, statistics: Statistics, spellings: Spellings) -> None:
        self.weighing, self.statistics, self.spellings = weighing, statistics, spellings
        self.a, self.b = (side[0].summary for side in weighing.sides)

    def reasons(self) -> Iterator[Reason]:
        if self.weighing.conflicts:
            yield from (Reason(False, self._conflict(cause)) for cause in self.weighing.conflicts)
            return
        sizes = defaultdict[str, float](float)
        for feature, size in self.weighing.sizes.items():
            sizes[_TOPIC_OF.get(feature, feature)] += size
        weighed = [*self._names(sizes.pop("name"), sizes.pop("bearers")), *self._contexts(sizes)]
        for topic, size in sizes.items():
            text = self._work(size) if topic == "work" else _WORDS[topic][size < 0]
            weighed.append((text.format(a=self.a.name, b=self.b.name) if topic != "work" else text, size))
        yield from (Reason(size > 0, text, round(size, 2)) for text, size in weighed if abs(size) >= _LEAST and text)

    def _pairs(self) -> Iterator[tuple[Summary, Summary]]:
        left, right = self.weighing.sides
        return ((a.summary, b.summary) for a in left for b in right)

    def _conflict(self, cause: str) -> str:
        for a, b in self._pairs():
            if cause == "names" and compare_typed((a.name, a.type), (b.name, b.type)).relation == "conflict":
                return of_names(a, b)
            if cause == "link" and a.link and b.link and a.link.id != b.link.id:
                return f"One matches {a.link.name} ({a.link.id}), the other {b.link.name} ({b.link.id})."
            if cause == "address" and a.addresses and b.addresses and a.addresses[0] != b.addresses[0]:
                return f"One has the address {a.addresses[0]}, the other {b.addresses[0]}."
        return _CONFLICTS[cause].format(a=self.a.name, b=self.b.name)

    def _names(self, alike: float, bearers: float) -> Iterator[tuple[str, float]]:
        short = min(self.a, self.b, key=lambda summary: len(summary.name))
        many, same = ambiguity(short.name, short.type, self.statistics.name_shares), of_names(self.a, self.b)
        if bearers < 0 and many > _COMMON:
            yield f'"{short.name}" is a common name: perhaps {float(f"{10**many:.0e}"):,.0f} bear it.', bearers
        else:
            alike += bearers
            same += " It is a rare name." * (is_known_to_be_rare(short.name, short.type) and many < _COMMON)
        yield same if alike > 0 else f'The name "{short.name}" does not say which is meant.', alike

    def _contexts(self, sizes: dict[str, float]) -> Iterator[tuple[str, float]]:
        """Texts with nothing in common score below 0. What they score above 0 is shared out among the views."""
        views = {view: sizes.pop(view, 0.0) for view in _SHARED}
        total = sum(views.values()) + sizes.pop(NOTHING_SHARED)
        views["labels"] = views["near"] / 2 * bool(self._shared["labels"])
        views["near"] -= views["labels"]
        shown = {view: words for view, words in self._shared.items() if words and views[view] > 0}
        if total <= 0 or not shown:
            two = " are in two languages, and" * (self.a.lang != self.b.lang)
            yield f"The documents{two} have little in common." if total <= 0 else "The texts are brief.", total
            return
        for view, words in shown.items():
            yield _SHARED[view].format(quoted(words)), total * views[view] / sum(views[each] for each in shown)

    @cached_property
    def _shared(self) -> dict[str, list[str]]:
        """The rarest words first, each under the narrowest view that has it."""
        sides = [side[:_QUOTED] for side in self.weighing.sides]
        taken = {term for side in sides for member in side for term in terms(member.summary.name)}
        held = [[bags(member) for member in side] for side in sides]
        ours, theirs = (ChainMap(*(dict(self.spellings(m.summary.document)) for m in side)) for side in sides)
        found: dict[str, list[str]] = {"labels": []}
        for view in (view for view in _SHARED if view in VIEWS):
            left, right = ({term for own in side for term in own[VIEWS.index(view)].split()} for side in held)
            shared = sorted(left & right - taken, key=lambda term: (-self.statistics.idf(term), term))
            found[view] = [ours[term] for term in shared if term in ours and term in theirs]
            found["labels"] += [ours.get(t) or theirs[t] for t in shared if (t in ours) != (t in theirs)]
            taken.update(shared)
        return found

    def _work(self, size: float) -> str:
        working = ((m.summary for m in side if occupations(m.summary)) for side in self.weighing.sides)
        one, other = (quoted(next((summary.descriptions[:1] for summary in side), ())) for side in working)
        return (
            f"Their lines of work agree: {one} and {other}."
            if size > 0
            else f"Their lines of work differ: {one} against {other}."
        )
