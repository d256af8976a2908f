"""A document's candidate mentions, with everything known of each one as arrays."""

import copy
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from samewho.chains.codes import Codes, Flags, Indices, bucket, code, encode, mix, stack
from samewho.chains.correspondence import Correspondence
from samewho.chains.network import Nodes
from samewho.chains.schemes import Scheme
from samewho.chains.structure import settled_antecedents
from samewho.chains.traits import describe
from samewho.core import TYPES
from samewho.language.byte_rows import ByteRows, SideBySide
from samewho.language.candidates import Candidate, clause
from samewho.language.parse import VECTOR_WIDTH, Parse
from samewho.language.quotes import find_quotes
from samewho.language.turns import find_turns

_CLAUSAL = frozenset({"acomp", "attr", "ccomp", "xcomp", "csubj", "dobj", "obj", "expl:pass", "expl:impers", "nsubj"})
_GENDERS, _NUMBERS = (None, "female", "male"), (None, "singular", "plural")


def _indices(values: Iterable[int]) -> Indices:
    return np.fromiter(values, np.intp)


def _flags(values: Iterable[object]) -> Flags:
    return np.fromiter(map(bool, values), np.bool_)


def _bits(sets: Iterable[Iterable[str]]) -> NDArray[np.uint64]:
    """Sets of words as Bloom filters, so that overlap and inclusion are one operation on arrays."""
    return np.fromiter((sum({1 << code(word) % 64 for word in words}) for words in sets), np.uint64)


def repeats(values: Codes) -> tuple[Indices, Indices]:
    """How many equal values stand before each one, and how many after."""
    order = np.argsort(values, kind="stable")
    ordered, places = values[order], np.arange(len(values))
    before, after = np.empty_like(order), np.empty_like(order)
    before[order] = places - np.searchsorted(ordered, ordered, "left")
    after[order] = np.searchsorted(ordered, ordered, "right") - places - 1
    return before, after


class TokenArrays:
    """The parse as arrays. Each has one more item than there are tokens, so that index -1 and the end are 'nothing'."""

    def __init__(self, parse: Parse, *, use_vectors: bool) -> None:
        self.word, self.tag = encode([*parse.lower, ""]), encode([*parse.tags, ""])
        self.pos, self.dep = encode([*parse.pos, ""]), encode([*parse.deps, ""])
        self.head = np.append(np.where(np.arange(len(parse)) == parse.heads, -1, parse.heads), -1)
        self.sentence, self.paragraph = np.append(parse.sentences, -1), np.append(parse.paragraphs, -1)
        self.depth = np.append(parse.depths, 0)
        self.entity = np.zeros(len(parse) + 1, np.uint32)
        for start, end, label in parse.entities:
            self.entity[start:end] = code(label)
        if use_vectors and parse.vectors and parse.vectors.small.shape[1] == VECTOR_WIDTH:
            self.has_vectors, self._vectors = True, parse.vectors
        else:
            self.has_vectors, self._vectors = False, ByteRows.zeros(len(parse) + 1, VECTOR_WIDTH)
        self._counts: dict[tuple[str, ...], NDArray[np.int32]] = {}

    def vectors(self, *tokens: Indices) -> SideBySide:
        return SideBySide(self._vectors, np.column_stack(tokens))

    def counts(self, column: Literal["word", "pos"], *wanted: str) -> NDArray[np.int32]:
        """How many tokens before each have one of these values."""
        key = column, *wanted
        if key not in self._counts:
            found = (getattr(self, column) == encode(wanted)[:, None]).any(0)
            self._counts[key] = found.cumsum(dtype=np.int32) - found
        return self._counts[key]


class Mentions:
    """Arrays with an item for each candidate. A category is a code, and 0 stands for unknown where it is an index."""

    def __init__(self, parse: Parse, candidates: Sequence[Candidate], scheme: Scheme, *, use_vectors: bool) -> None:
        self.candidates: Sequence[Candidate] = candidates
        tokens, traits = TokenArrays(parse, use_vectors=use_vectors), describe(parse, candidates)
        self.parse, self.tokens, self.traits = parse, tokens, traits
        self.head = _indices(c.head for c in candidates)
        self.anchor = _indices(c.anchor(parse) for c in candidates)
        self.start, self.end = _indices(c.start for c in candidates), _indices(c.end for c in candidates)
        self.zero = _flags(c.kind == "zero" for c in candidates)
        self.pronoun = _flags(c.pronoun for c in candidates)
        self.kind, self.form = encode(c.kind for c in candidates), encode(t.form for t in traits)
        self.text, self.base = encode(t.text for t in traits), encode(t.base for t in traits)
        self.lemma = encode(t.noun.lemma for t in traits)
        self.gender = _indices(_GENDERS.index(t.gender) for t in traits)
        self.number = _indices(_NUMBERS.index(t.number) for t in traits)
        self.type = _indices(0 if t.type is None else TYPES.index(t.type) + 1 for t in traits)
        self.person = _indices(t.person for t in traits)
        self.supersense = _indices(t.noun.supersense for t in traits)
        self.label = encode(c.name and c.name.label for c in candidates)
        self.sentence = tokens.sentence[self.head]
        # A dropped subject and an enclitic depend on the verb that they are placed on.
        on_verb = self.zero | _flags(c.enclitic for c in candidates)
        self.governor = np.where(on_verb, _indices(clause(parse, c.head) for c in candidates), tokens.head[self.head])
        self.dep = np.where(self.zero, code("nsubj"), np.where(on_verb, code("obj"), tokens.dep[self.head]))
        self.subject = (self.dep == code("nsubj")) | (self.dep == code("nsubjpass"))
        # The five synsets above each mention's first.
        self.lineage = np.array([(*t.noun.lineage[1:6], 0, 0, 0, 0, 0)[:5] for t in traits], np.intp).reshape(-1, 5)
        # The quotation that holds each mention, and the mention that speaks it; -1 for none.
        mail = Correspondence(parse, candidates)
        turns = mail.turns or find_turns(parse, candidates)
        quotes, holder = [*turns, *find_quotes(parse, candidates)], np.full(len(parse), -1)
        self.quotes = [(quote, candidates[quote.speaker] if quote.speaker >= 0 else None) for quote in quotes]
        for number, quote in enumerate(quotes):
            holder[quote.start : quote.end] = number
        self.quote = holder[self.head]
        self.speaker = _indices([*(quote.speaker for quote in quotes), -1])[self.quote]
        self.settled = settled_antecedents(parse, candidates, turns, quotes, self.quote)
        for n, antecedent in mail.antecedents(self.quote) if parse.messages else ():
            self.settled[n] = antecedent
        self.nodes = self._nodes(scheme)

    def __len__(self) -> int:
        return len(self.candidates)

    def take(self, which: Indices) -> "Mentions":
        """Some of the mentions. Their nodes still count the others among their repeats."""
        some, kept = copy.copy(self), which.tolist()
        vars(some).update({name: array[which] for name, array in vars(self).items() if isinstance(array, np.ndarray)})
        for stale in ("names", "spoken"):
            vars(some).pop(stale, None)
        some.candidates, some.traits = [self.candidates[n] for n in kept], [self.traits[n] for n in kept]
        places = np.full(len(self) + 1, -1)
        places[which] = np.arange(len(which))
        some.nodes, some.speaker, some.settled = self.nodes.take(which), places[some.speaker], places[some.settled]
        return some

    def drop_features(self) -> None:
        """Keeps only the arrays that describe a chain once it is linked."""
        arrays = [name for name, value in vars(self).items() if isinstance(value, np.ndarray | Nodes | TokenArrays)]
        for name in {*arrays} - {"subject", "governor"}:
            delattr(self, name)

    @cached_property
    def texts(self) -> NDArray[np.object_]:
        return np.array([t.text for t in self.traits], object)

    @cached_property
    def text_lengths(self) -> Indices:
        return _indices(len(t.text) for t in self.traits)

    @cached_property
    def acronym(self) -> Flags:
        return _flags(t.name.isupper() for t in self.traits)

    @cached_property
    def stem(self) -> Codes:
        return encode(t.noun.lemma[:5] for t in self.traits)

    @cached_property
    def capitalised(self) -> Flags:
        return _flags(self.parse.words[c.start][0].isupper() for c in self.candidates)

    @cached_property
    def words(self) -> NDArray[np.uint64]:
        return _bits(t.words for t in self.traits)

    @cached_property
    def modifiers(self) -> NDArray[np.uint64]:
        return _bits(t.modifiers for t in self.traits)

    @cached_property
    def numerals(self) -> NDArray[np.uint64]:
        return _bits(t.numerals for t in self.traits)

    @cached_property
    def possessor(self) -> Codes:
        return encode(t.possessor for t in self.traits)

    @cached_property
    def names(self) -> tuple[list[str], Indices]:
        """The distinct names, the first of which is empty, and each mention's place among them."""
        places = {"": 0}
        numbers = _indices(places.setdefault(t.name, len(places)) for t in self.traits)
        return list(places), numbers

    @cached_property
    def spoken(self) -> dict[int, set[int]]:
        """The quotations of each speaker."""
        spoken: dict[int, set[int]] = {}
        for speaker, quote in zip(self.speaker.tolist(), self.quote.tolist(), strict=True):
            spoken.setdefault(speaker, set()).add(quote)
        return spoken

    @cached_property
    def speaks(self) -> Flags:
        """Whether each is the subject of a verb of speech."""
        verbs, words = self.parse.lexicon.speech_verbs, self.parse.lower
        return _flags(verb >= 0 and words[verb] in verbs for verb in np.where(self.subject, self.governor, -1).tolist())

    @cached_property
    def senses(self) -> Indices:
        return np.array([(*t.noun.senses, 0, 0, 0)[:3] for t in self.traits], np.intp).reshape(-1, 3)

    def _nodes(self, scheme: Scheme) -> Nodes:
        tokens, head, governor, quote, speaker = self.tokens, self.head, self.governor, self.quote, self.speaker
        sentence_start = _indices(self.parse.sentence_starts)[self.sentence]
        features = {
            "scheme": np.full(len(self), scheme),
            "scheme and form": mix(self.form, scheme),
            "vectors": np.full(len(self), tokens.has_vectors),
            "form": self.form,
            "kind": mix(self.kind, self.type, self.number),
            "lemma": self.lemma,
            "tag": tokens.tag[head],
            "label": mix(self.label, tokens.entity[head]),
            "supersense": self.supersense,
            "hypernym": self.lineage[:, 1],
            "agreement": mix(self.gender, self.number, self.person),
            "dep": self.dep,
            "dep and form": mix(self.dep, self.form),
            "dep and kind": mix(self.dep, self.kind, scheme),
            "governor": tokens.word[governor],
            "governor's role": mix(self.dep, tokens.pos[governor], tokens.dep[governor]),
            "governor's governor": mix(tokens.dep[governor], tokens.dep[tokens.head[governor]]),
            "first word": tokens.word[self.start],
            "last tag": tokens.pos[self.end - 1],
            "word before": tokens.word[self.start - 1],
            "word after": tokens.word[self.end],
            "word after head": tokens.word[head + 1],
            "tags around": mix(tokens.pos[self.start - 1], tokens.pos[self.end]),
            "length": bucket(self.end - self.start),
            "place in sentence": bucket(self.start - sentence_start),
            "place in document": bucket(self.sentence),
            "depth": bucket(tokens.depth[head]),
            "speech": mix(quote >= 0, speaker >= 0, np.isin(np.arange(len(self)), speaker), self.person),
            "dialogue": np.full(len(self), int(np.sqrt(100 * np.mean(self.person < 3))) if len(self) else 0),
            "document length": np.full(len(self), bucket(len(self.parse) // 32)),
        }
        for name, values in (("lemma", self.lemma), ("base", self.base), ("text", self.text)):
            before, after = repeats(values)
            features[f"{name} before"] = mix(bucket(before), self.kind)
            features[f"{name} after"] = mix(bucket(after), self.kind)
        structure = encode(chain.from_iterable(map(self._structure, self.candidates))).reshape(-1, 3)
        features |= {f"structure {n}": column for n, column in enumerate(structure.T)}
        return Nodes(stack(features), tokens.vectors(head, self.start, governor))

    def _structure(self, c: Candidate) -> tuple[str, str, str]:
        """The shape of a phrase and of its clause, which betrays an empty "it", as in "it is clear that ..."."""
        parse = self.parse
        deps, head, name = parse.deps, c.head, c.name
        shape = f"{c.named} {c.nested} {c.coordinated} {c.enclitic > 0} {parse.words[head][0].isupper()}"
        if c.pronoun:
            beside = parse.children[clause(parse, head) if c.kind == "zero" else parse.heads[head]]
            complement = next((parse.lower[t] for t in beside if deps[t] in ("acomp", "attr", "expl:pass")), "")
            return shape, " ".join(sorted(_CLAUSAL.intersection([deps[t] for t in beside]))), complement
        below = parse.children[head]
        return (
            f"{shape} {name.titled} {min(name.end - name.start, 4)}" if name else shape,
            " ".join(["before", *sorted({deps[t] for t in below if t < head} - {"punct", "case"})]),
            " ".join(["after", *sorted({deps[t] for t in below if t > head} - {"punct"})]),
        )
