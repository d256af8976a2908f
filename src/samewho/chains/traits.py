"""What each candidate says of its referent: gender, number, type and the words that describe it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from samewho.chains.relatives import told_apart
from samewho.core import EntityType, Gender
from samewho.language.candidates import Candidate
from samewho.language.parse import Parse
from samewho.language.proper_names import ProperName
from samewho.lexicon.grammar import Number, Pronoun
from samewho.lexicon.name_frequencies import given_name_gender, given_name_share, surname_share
from samewho.lexicon.name_words import FEMALE_TITLES, MALE_TITLES, TITLES, fold
from samewho.lexicon.nouns import Noun, noun

_CONTENT = frozenset({"NOUN", "PROPN", "ADJ", "NUM", "VERB"})
# Words further from the head than this seldom tell one referent from another.
_REACH = 8


@dataclass(slots=True, kw_only=True)
class Traits:
    # "name", "definite", "bare" and the like for a phrase; the word itself for a pronoun.
    form: str
    text: str
    # The text up to the end of the core, without determiners: "the new law of 1990" gives "new law".
    base: str
    name: str
    noun: Noun
    words: tuple[str, ...]
    modifiers: tuple[str, ...]
    numerals: tuple[str, ...]
    possessor: str
    type: EntityType | None
    gender: Gender | None
    number: Number | None
    person: int
    # Whether its name tells it from a relative.
    told_apart: bool = False


def describe(parse: Parse, candidates: Sequence[Candidate]) -> list[Traits]:
    names = _NameTraits(parse, [c.name for c in candidates if c.name and c.named and not c.nested])
    return [_pronoun(parse, c) if c.pronoun else _phrase(parse, c, names) for c in candidates]


def _pronoun(parse: Parse, candidate: Candidate) -> Traits:
    pronoun = candidate.pronoun
    assert pronoun is not None
    word = parse.lower[candidate.head][-candidate.enclitic :]
    if candidate.kind == "zero":
        word = f"zero {pronoun.person} {pronoun.number}"
    return _traits_of_pronoun(word, pronoun)


@lru_cache(maxsize=1024)
def _traits_of_pronoun(word: str, pronoun: Pronoun) -> Traits:
    return Traits(
        form=word,
        text=word,
        base=f"{pronoun.person} {pronoun.number} {pronoun.gender} {pronoun.human} {pronoun.role == 'demonstrative'}",
        name="",
        noun=Noun(word),
        words=(),
        modifiers=(),
        numerals=(),
        possessor="",
        type="PER" if pronoun.human else None,
        gender=pronoun.gender,
        number=pronoun.number,
        person=pronoun.person,
    )


def _phrase(parse: Parse, candidate: Candidate, names: "_NameTraits") -> Traits:
    head, lower, pos, lexicon = candidate.head, parse.lower, parse.pos, parse.lexicon
    tag = parse.tags[head]
    plural = tag in ("NNS", "NNPS") or "Number=Plur" in tag
    start, end = max(candidate.start, candidate.core[0] - _REACH), min(candidate.end, candidate.core[1] + _REACH)
    content = [t for t in range(start, end) if pos[t] in _CONTENT and lower[t] not in lexicon.stop_words]
    near = [] if candidate.nested else [t for t in parse.children[head] if start <= t < end]
    possessor = next((lower[t] for t in near if parse.deps[t] == "poss" or "Poss=Yes" in parse.tags[t]), "")
    determiner = lexicon.determiners.get(lower[candidate.start])
    if candidate.start and lower[candidate.start - 1] in lexicon.contractions.values():
        determiner = determiner or "definite"

    name = parse.text(candidate.name.start, candidate.name.end) if candidate.name else ""
    meaning = noun(lower[head], parse.lang, plural and not candidate.named)
    kind: EntityType | None = "PER" if fold(lower[head]) in TITLES else meaning.type
    gender = lexicon.gendered_nouns.get(meaning.lemma) or _grammatical_gender(parse, candidate)
    if candidate.name:
        named_kind, named_gender = names.of(candidate.name)
        if candidate.named:
            place = noun(name, parse.lang)
            known = place if place.senses else meaning if named_kind != "PER" else Noun("")
            meaning = Noun(lower[head], known.senses, known.lineage, known.supersense, known.type)
            kind, gender = named_kind, named_gender if named_kind == "PER" else _grammatical_gender(parse, candidate)
            plural = plural and named_kind != "PER"
        else:
            kind, gender = named_kind, gender or named_gender
    form = "name" if candidate.named else "possessed" if possessor else determiner or "bare"
    base = range(*candidate.core) if candidate.named else [t for t in content if t < head] + [*range(*candidate.core)]
    text, short = " ".join(lower[start:end]), " ".join([lower[t] for t in base])
    return Traits(
        form="coordinated" if candidate.coordinated else form,
        text=text,
        base=text if short == text else short,
        name=name,
        noun=meaning,
        words=(meaning.lemma, *[lower[t] for t in content if t != head]),
        modifiers=tuple([lower[t] for t in near if pos[t] in _CONTENT and parse.deps[t] != "poss"]),
        numerals=tuple([lower[t] for t in content if pos[t] == "NUM"]),
        possessor=possessor,
        type=kind,
        gender=None if candidate.coordinated else gender,
        number="plural" if plural or candidate.coordinated else "singular",
        person=3,
        told_apart=candidate.name in names.told_apart,
    )


def _grammatical_gender(parse: Parse, candidate: Candidate) -> Gender | None:
    # The article knows best: "la portavoz", "el PSOE".
    article = parse.tags[candidate.start] if parse.pos[candidate.start] == "DET" else ""
    for tag in ("" if "Poss=Yes" in article else article, parse.tags[candidate.head]):
        if "Gender=" in tag:
            return "female" if "Gender=Fem" in tag else "male"
    return None


class _NameTraits:
    """A name's type and gender, from all its uses in the document: "Jordan" alone says neither."""

    def __init__(self, parse: Parse, names: Sequence[ProperName]) -> None:
        self.parse = parse
        self.votes: dict[str, Counter[EntityType]] = defaultdict(Counter)
        self.genders: dict[str, Gender] = {}
        self.told_apart = told_apart(parse, names)
        for name in names:
            if name.type is None:
                continue
            words = parse.words[name.start : name.end]
            shorter = [words[-1], words[0]] if name.type == "PER" else []
            for key in {" ".join(words), *shorter}:
                self.votes[key][name.type] += 1
                if name.type == "PER" and (gender := self._gender(name)):
                    self.genders.setdefault(key, gender)

    def _gender(self, name: ProperName) -> Gender | None:
        parse = self.parse
        title = fold(parse.words[name.start - 1]).rstrip(".") if name.start else ""
        if title in MALE_TITLES or title in FEMALE_TITLES:
            return "male" if title in MALE_TITLES else "female"
        words = parse.words[name.start : name.end]
        first = words[words.index(",") + 1 if "," in words[:-1] else 0]
        given = name.end - name.start > 1 or given_name_share(first) > surname_share(first)
        return given_name_gender(first) if given and not name.titled else None

    def of(self, name: ProperName) -> tuple[EntityType, Gender | None]:
        key = " ".join(self.parse.words[name.start : name.end])
        votes = self.votes[key]
        # A tie goes to the type that it has here.
        kinds: list[EntityType] = [name.type or "MISC", *votes]
        kind = max(kinds, key=votes.__getitem__)
        if name.titled:
            return "PER", self._gender(name) or self.genders.get(key)
        return kind, (self.genders.get(key) or self._gender(name)) if kind == "PER" else None
