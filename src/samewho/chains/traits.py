"""What each candidate says of its referent: gender, number, type and the words that describe it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from samewho.core import EntityType, Gender
from samewho.language.candidates import Candidate
from samewho.language.capitals import FAMILIAR_NAME
from samewho.language.parse import Parse
from samewho.language.propers import Proper
from samewho.lexicon.grammar import Number
from samewho.lexicon.name_frequencies import given_name_gender, given_name_share, surname_share
from samewho.lexicon.name_words import FEMALE_TITLES, LEGAL_FORMS, MALE_TITLES, PARTICLES, TITLES, fold
from samewho.lexicon.nouns import Noun, common_words, noun

_CONTENT = frozenset({"NOUN", "PROPN", "ADJ", "NUM", "VERB"})
# Words further from the head than this seldom tell one referent from another.
_REACH = 8
# WordNet's lexicographer files of artefacts, groups, locations and natural objects.
_PLACES_AND_BODIES = (6, 14, 15, 17)


@dataclass(slots=True, kw_only=True)
class Traits:
    # "name", "definite", "bare" and the like for a phrase; the word itself for a pronoun.
    form: str
    text: str
    # The text up to the end of the core, without determiners: "the new law of 1990" gives "new law".
    base: str
    name: str
    noun: Noun
    words: frozenset[str]
    modifiers: frozenset[str]
    numerals: frozenset[str]
    possessor: str
    type: EntityType | None
    gender: Gender | None
    number: Number | None
    person: int


def describe(parse: Parse, candidates: Sequence[Candidate]) -> list[Traits]:
    names = _NameTraits(parse, [c.name for c in candidates if c.name and c.named and not c.nested])
    return [_pronoun(parse, c) if c.pronoun else _phrase(parse, c, names) for c in candidates]


def _pronoun(parse: Parse, candidate: Candidate) -> Traits:
    pronoun = candidate.pronoun
    assert pronoun is not None
    word = parse.lower[candidate.head][-candidate.enclitic :]
    if candidate.kind == "zero":
        word = f"zero {pronoun.person} {pronoun.number}"
    nothing: frozenset[str] = frozenset()
    return Traits(
        form=word,
        text=word,
        base=f"{pronoun.person} {pronoun.number} {pronoun.gender} {pronoun.human} {pronoun.role == 'demonstrative'}",
        name="",
        noun=Noun(word),
        words=nothing,
        modifiers=nothing,
        numerals=nothing,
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
            kind, gender = "PER" if kind == "PER" else named_kind, gender or named_gender
    form = "name" if candidate.named else "possessed" if possessor else determiner or "bare"
    base = range(*candidate.core) if candidate.named else [t for t in content if t < head] + [*range(*candidate.core)]
    return Traits(
        form="coordinated" if candidate.coordinated else form,
        text=" ".join(lower[start:end]),
        base=" ".join(lower[t] for t in base),
        name=name,
        noun=meaning,
        words=frozenset([meaning.lemma, *(lower[t] for t in content if t != head)]),
        modifiers=frozenset(lower[t] for t in near if pos[t] in _CONTENT and parse.deps[t] != "poss"),
        numerals=frozenset(lower[t] for t in content if pos[t] == "NUM"),
        possessor=possessor,
        type=kind,
        gender=None if candidate.coordinated else gender,
        number="plural" if plural or candidate.coordinated else "singular",
        person=3,
    )


def _grammatical_gender(parse: Parse, candidate: Candidate) -> Gender | None:
    # The article knows best: "la portavoz", "el PSOE".
    article = parse.tags[candidate.start] if parse.pos[candidate.start] == "DET" else ""
    for tag in ("" if "Poss=Yes" in article else article, parse.tags[candidate.head]):
        if "Gender=" in tag:
            return "female" if "Gender=Fem" in tag else "male"
    return None


class _NameTraits:
    """A name's type and gender, from all its uses in the document: the tagger wavers, and "Blair" has no gender."""

    def __init__(self, parse: Parse, names: Sequence[Proper]) -> None:
        self.parse = parse
        self.votes: dict[str, Counter[EntityType]] = defaultdict(Counter)
        self.genders: dict[str, Gender] = {}
        self.places = {parse.words[name.start] for name in names if name.type == "LOC" and name.end == name.start + 1}
        for name in names:
            words = parse.words[name.start : name.end]
            kind, weight = self._guess(name)
            shorter = [words[-1], words[0]] if kind == "PER" else [words[0]] if kind == "ORG" else []
            if kind is None:
                continue
            for key in {" ".join(words), *shorter}:
                self.votes[key][kind] += weight
                if kind == "PER" and (gender := self._gender(name)):
                    self.genders.setdefault(key, gender)

    def _guess(self, name: Proper) -> tuple[EntityType | None, int]:
        parse = self.parse
        words = parse.words[name.start : name.end]
        common = common_words(parse.lang)
        if name.titled:
            return "PER", 4
        if name.label == "NORP":
            return "MISC", 4
        if described := self._described(name):
            return described, 3
        if (
            len(words) > 1
            and given_name_share(words[0]) > 0
            and all(map(self._may_be_in_a_name, words[1:]))
            and not self._ends_in_a_thing(words)
        ):
            # Firms and towns are named after people too, so against the tagger it takes a plain given name.
            familiar = given_name_share(words[0]) > surname_share(words[0])
            place = noun(" ".join(words), parse.lang).senses or words[0] in self.places
            if name.type in ("PER", "MISC", None) or (familiar and not place):
                return "PER", 3
        if name.type in ("PER", "MISC", None) and name.label in ("", "PER", "PERSON", "MISC"):
            generic = words[0 if parse.lang == "es" else -1].lower()
            rare = surname_share(generic) < FAMILIAR_NAME / 5 or self._ends_in_a_thing(words)
            if generic in common and rare and noun(generic, parse.lang).type != "PER":
                return noun(generic, parse.lang).type or "MISC", 1
        return name.type, 1 if name.type == "MISC" else 2

    def _ends_in_a_thing(self, words: Sequence[str]) -> bool:
        """As "George Washington Bridge" does. A middle name before such a surname is the rarer case."""
        last = words[-1].lower()
        thing = noun(last, self.parse.lang).supersense in _PLACES_AND_BODIES and surname_share(last) < 2 * FAMILIAR_NAME
        return len(words) > 2 and self.parse.lang == "en" and thing and "." not in words[-2]

    def _may_be_in_a_name(self, word: str) -> bool:
        lower, lang = fold(word).rstrip("."), self.parse.lang
        if lower in LEGAL_FORMS or not (lower.isalpha() or lower == "-") or (word.isupper() and len(lower) > 1):
            return False
        ordinary = word.lower() in common_words(lang) or noun(word.lower(), lang, plural=True).senses
        return len(lower) < 2 or lower in PARTICLES or not ordinary or surname_share(word) > FAMILIAR_NAME / 5

    def _described(self, name: Proper) -> EntityType | None:
        """The type of a noun in apposition: "Marta Ibarra, the director" and "la naviera Armas"."""
        parse = self.parse
        head = parse.root(name.start, name.end)
        if parse.lower[name.end : name.end + 2] == [",", "who"] and parse.heads[parse.heads[name.end + 1]] == head:
            return "PER" if name.type != "LOC" else None
        beside = [t for t in parse.children[head] if parse.deps[t] == "appos" and t >= name.end]
        beside += [parse.heads[head]] if parse.deps[head] == "appos" else []
        for token in beside:
            singular = parse.tags[token] == "NN" or (parse.pos[token] == "NOUN" and "Number=Sing" in parse.tags[token])
            kind = noun(parse.lower[token], parse.lang).type if singular else None
            # WordNet counts a country as a body, and "the leader" or "the maker" is often a firm.
            if kind and not (name.type == "LOC" and kind != "LOC") and (kind != "PER" or self._may_be_personal(name)):
                return kind
        return None

    def _may_be_personal(self, name: Proper) -> bool:
        words = self.parse.words[name.start : name.end]
        return name.type != "ORG" or (given_name_share(words[0]) > 0 and fold(words[-1]) not in LEGAL_FORMS)

    def _gender(self, name: Proper) -> Gender | None:
        parse = self.parse
        title = fold(parse.words[name.start - 1]).rstrip(".") if name.start else ""
        if title in MALE_TITLES or title in FEMALE_TITLES:
            return "male" if title in MALE_TITLES else "female"
        first = parse.words[name.start]
        given = name.end - name.start > 1 or given_name_share(first) > surname_share(first)
        return given_name_gender(first) if given and not name.titled else None

    def of(self, name: Proper) -> tuple[EntityType, Gender | None]:
        key = " ".join(self.parse.words[name.start : name.end])
        kind = self.votes[key].most_common(1)[0][0] if self.votes[key] else name.type or "MISC"
        if name.titled:
            return "PER", self._gender(name) or self.genders.get(key)
        return kind, (self.genders.get(key) or self._gender(name)) if kind == "PER" else None
