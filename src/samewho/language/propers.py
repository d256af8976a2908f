"""Proper names: the tagger's named entities with their edges mended, and the proper nouns that it passed over."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from samewho.core import EntityType
from samewho.language.parse import Parse
from samewho.lexicon.demonyms import is_demonym
from samewho.lexicon.name_frequencies import given_name_share
from samewho.lexicon.name_words import ARTICLES, CONNECTORS, GENERATIONS, LEGAL_FORMS, TITLES, fold
from samewho.lexicon.nouns import common_words, noun

_TYPES: dict[str, EntityType] = {"PERSON": "PER", "PER": "PER", "ORG": "ORG", "GPE": "LOC", "LOC": "LOC", "FAC": "LOC"}
_AMOUNTS = frozenset({"DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL"})
_JOINERS = frozenset({"-", "&", "'s", "'", ".", "/", ",", "+", "!"})
_BRACKETS = frozenset("()[]{};|<>")
_NUMERALS = frozenset({"ii", "iii", "iv", "vi", "vii", "viii", "ix", "xi", "xii", "xiii", "xiv", "xv", "xvi"})
# Offices that follow the name of an organisation, as in "Apple CEO", and that the tagger takes for part of it.
_OFFICES = frozenset(
    "ceo cfo coo cto mp mps chairman chairwoman president vice minister prime secretary undersecretary spokesman "
    "spokeswoman executive chief director governor senator gov sen rep mayor administrator commissioner "
    "ambassador sheriff officer manager".split()
)
_ROLES = TITLES | _OFFICES
# No name is longer; a longer run of capitalised words is a list or a heading.
LONGEST_NAME = 16


@dataclass(frozen=True, slots=True)
class Proper:
    """The tokens [start, end) of a name, without titles or articles. `label` is the tagger's own, or empty."""

    start: int
    end: int
    label: str
    type: EntityType | None
    titled: bool = False


def find_propers(parse: Parse) -> list[Proper]:
    """Names that do not overlap, in order."""
    finder = _Finder(parse)
    tagged = [name for entity in parse.entities if entity[2] not in _AMOUNTS for name in finder.mend(*entity)]
    covered = {token for name in tagged for token in range(name.start, name.end)}
    covered.update(t for start, end, label in parse.entities if label in ("MONEY", "TIME") for t in range(start, end))
    tagged = list(finder.unfused(finder.without_openers(tagged)))
    found = sorted([*tagged, *finder.passed_over(covered)], key=lambda name: name.start)
    whole = (finder.finish(name) for name in finder.join(found))
    return [name for name in whole if name is not None]


def _bare(word: str) -> str:
    return fold(word).replace(".", "")


class _Finder:
    def __init__(self, parse: Parse) -> None:
        self.parse = parse
        self.common = common_words(parse.lang)
        # Words that this document capitalises where nothing forces it to.
        self.proper = {w for t, w in enumerate(parse.words) if w[0].isupper() and not parse.opens_sentence(t)}

    def naming(self, token: int) -> bool:
        """Can a name begin or end with this token?"""
        parse = self.parse
        word, lower = parse.words[token], parse.lower[token]
        if word == lower:
            return False
        if lower in parse.lexicon.stop_words:
            return len(word) > 1 and word.isupper() and parse.pos[token] in ("PROPN", "NOUN")
        if not parse.opens_sentence(token) or word in self.proper or lower not in self.common or word.isupper():
            return True
        following = parse.words[token + 1 : token + 2]
        continues = bool(following) and (following[0][0].isupper() or following[0] in ("of", "de", "&"))
        return (continues or given_name_share(word) > 0) and parse.pos[token] in ("PROPN", "ADJ")

    def mend(self, start: int, end: int, label: str) -> Iterator[Proper]:
        """Cuts an entity wherever it runs over something that no name holds, and trims each part."""
        parse = self.parse
        commas = self._commas_between_names(start, end, label)
        for inside, group in groupby(range(start, end), lambda token: self._fits(token, label) and token not in commas):
            tokens = list(group)
            named = [token for token in tokens if inside and self.naming(token)]
            if not named:
                continue
            first, last = named[0], named[-1]
            article = first > start and parse.words[first - 1].istitle() and parse.lower[first - 1] in ARTICLES
            if article and parse.lower[first - 1] != "the" and not parse.opens_sentence(first - 1):
                first -= 1
            while last < tokens[-1] and parse.words[last + 1][0].isdigit() and label not in ("PER", "PERSON"):
                last += 1
            number = parse.words[last + 1] if last + 1 < len(parse) and parse.deps[last + 1] == "nummod" else ""
            if (
                number.isdigit()
                and len(number) < 4
                and parse.heads[last + 1] == last
                and parse.lower[last] in self.common
            ):
                last += 1  # "Route 66"
            if last + 1 < tokens[-1] and parse.words[last + 1] == "-" and parse.ends[last] == parse.starts[last + 1]:
                last += 2 * (label in ("PER", "PERSON"))  # "Ban Ki-moon"
            if first - 2 >= start and parse.words[first - 1] == "-" and parse.lower[first - 2] in ("al", "el"):
                first -= 2
            yield Proper(first, last + 1, label, _TYPES.get(label, "MISC"))

    def _commas_between_names(self, start: int, end: int, label: str) -> list[int]:
        """A comma belongs in "Ruiz, Ana", "Acme, Inc." and "University of California, Davis". Others divide a list."""
        parse = self.parse
        commas = [token for token in range(start, end - 1) if parse.words[token] == ","]
        if not commas or label in ("WORK_OF_ART", "LAW") or (len(commas) == 1 and _TYPES.get(label) == "PER"):
            return []
        institution = not {"of", "for", "de"}.isdisjoint(parse.lower[start : commas[0]])
        return [] if institution or "&" in parse.words[commas[-1] : end] else commas

    def _fits(self, token: int, label: str) -> bool:
        parse = self.parse
        word = parse.words[token]
        if word in _BRACKETS or (word.istitle() and parse.lower[token] in ("he", "she", "they", "él", "ella")):
            return False
        if word == "'s":
            return label != "PERSON"
        if word != parse.lower[token] or word in _JOINERS or word[0].isdigit() or fold(word) in CONNECTORS:
            return True
        hyphenated = "-" in parse.words[max(token - 1, 0) : token + 2]
        return hyphenated or label in ("WORK_OF_ART", "LAW") or (label == "PERSON" and not word.isalpha())

    def without_openers(self, names: list[Proper]) -> list[Proper]:
        """An everyday word that opens a sentence is no part of a name that the document also uses without it."""
        parse = self.parse
        alone = {parse.words[name.start] for name in names}

        def stray(name: Proper) -> bool:
            word = parse.words[name.start]
            ordinary = word.lower() in self.common and word not in self.proper and not given_name_share(word)
            return ordinary and name.end - name.start > 1 and parse.words[name.start + 1] in alone

        return [replace(name, start=name.start + 1) if stray(name) else name for name in names]

    def unfused(self, names: list[Proper]) -> Iterator[Proper]:
        """Cuts "Boeing-Air Force" and "Apple's Mac" in two, where the document uses the first part alone more often."""
        words = self.parse.words
        uses = Counter(tuple(words[name.start : name.end]) for name in names)
        for name in names:
            for joint in range(name.start + 1, name.end - 1) if name.type != "PER" else ():
                fused = words[joint] in ("'s", "-") and words[joint + 1][0].isupper()
                if fused and uses[tuple(words[name.start : joint])] > uses[tuple(words[name.start : name.end])]:
                    yield replace(name, end=joint)
                    name = replace(name, start=joint + 1)
                    break
            yield name

    def passed_over(self, covered: set[int]) -> Iterator[Proper]:
        parse = self.parse

        def free(token: int) -> bool:
            if token in covered or parse.words[token] == parse.lower[token]:
                return False
            unusual = parse.lower[token] not in self.common and parse.words[token] in self.proper
            tagged = parse.pos[token] == "PROPN" or (unusual and parse.pos[token] != "ADJ")
            return tagged and _bare(parse.words[token]) not in parse.lexicon.calendar and self.naming(token)

        for _, group in groupby(enumerate(filter(free, range(len(parse)))), self._run):
            tokens = [token for _, token in group]
            yield Proper(tokens[0], tokens[-1] + 1, "", None)

    def _run(self, numbered: tuple[int, int]) -> tuple[int, int]:
        return numbered[1] - numbered[0], self.parse.paragraphs[numbered[1]]

    def join(self, names: list[Proper]) -> list[Proper]:
        words = self.parse.words
        # The tagger often cuts a name in one sentence that it keeps whole in another.
        uses = Counter(tuple(words[name.start : name.end]) for name in names)
        joined: list[Proper] = []
        for name in names:
            close = bool(joined) and name.start - joined[-1].end < 3
            if close and (tuple(words[joined[-1].start : name.end]) in uses or self._continues(joined[-1], name, uses)):
                before = joined.pop()
                main = name if name.label and not before.label else before
                name = replace(main, start=before.start, end=name.end)
            elif close and self._is_inverted(joined[-1], name):
                name = Proper(joined.pop().start, name.end, "PER", "PER")
            joined.append(name)
        return joined

    def _is_place(self, name: Proper) -> bool:
        return bool(noun(self.parse.text(name.start, name.end), "en").senses)

    def _is_inverted(self, surnames: Proper, given: Proper) -> bool:
        """As in a form or an index: "Ruiz Soto, Ana", with no sentence around it."""
        parse = self.parse
        if parse.words[surnames.end : given.start] != [","] or self._is_place(surnames) or self._is_place(given):
            return False
        closed = given.end == len(parse) or parse.paragraphs[given.end] != parse.paragraphs[given.start]
        closed = closed or parse.words[given.end] in ("-", "–", "—", "(", ":", ";", "|")
        first_names = all(
            given_name_share(word) > 0 or word.endswith(".") for word in parse.words[given.start : given.end]
        )
        return closed and first_names and parse.opens_sentence(surnames.start) and surnames.end - surnames.start < 5

    def _continues(self, before: Proper, name: Proper, uses: Counter[tuple[str, ...]]) -> bool:
        parse = self.parse
        gap = parse.lower[before.end : name.start]
        if parse.paragraphs[before.start] != parse.paragraphs[name.start]:
            return False
        words = [_bare(word) for word in parse.words[name.start : name.end]]
        if gap in ([], [","]) and all(word in LEGAL_FORMS or word in GENERATIONS for word in words):
            return True
        if gap == ["-"] and before.type == name.type == "PER":
            return parse.ends[before.end - 1] + 1 == parse.starts[name.start]
        if gap or words[0] in _ROLES or parse.sentences[before.end - 1] != parse.sentences[name.start]:
            return False
        if words[0] in _NUMERALS:
            return True
        last = parse.words[before.end - 1]
        if name.label == "NORP" and (
            before.label == "NORP" or (not before.label and last.lower().endswith(("al", "an")))
        ):
            # An adjective and a group: "Liberal Democrat" or "Roman Catholic", unlike "Iraqi Kurd".
            return not (is_demonym(last, parse.lang) or is_demonym(words[0], parse.lang))
        if before.end - before.start == 1 and name.type in ("PER", None) and given_name_share(last) > 0:
            return before.type != "LOC" or name.type is None or not self._is_place(before)
        if before.label and name.label:
            # Two words of one noun phrase, the first of which means nothing alone: an unfamiliar name, cut in two.
            single = before.end - before.start == name.end - name.start == 1 and uses[last,] == 1 and last.istitle()
            if (
                single
                and parse.deps[before.start] == "compound"
                and before.label != "NORP"
                and not self._is_place(before)
            ):
                return before.type == name.type or "PER" in (before.type, name.type)
            return before.type == name.type == "PER" and parse.lang == "es"
        if not name.label:
            return before.label != "NORP" and noun(parse.lower[name.start], parse.lang).type != "PER"
        return (
            (name.type != "PER" or parse.lower[name.start] in self.common)
            and name.label != "NORP"
            and _bare(last) not in _ROLES
        )

    def finish(self, name: Proper) -> Proper | None:
        """Takes the titles off a person's name, and drops what is only a title, a date or an everyday word."""
        parse = self.parse
        words = [_bare(word) for word in parse.words[name.start : name.end]]
        if len(words) > LONGEST_NAME or all(w in _ROLES or w in LEGAL_FORMS or len(w) < 2 for w in words):
            surname = len(words) < 3 and name.type == "PER" and (len(words) == 2 or self._titled(name.start))
            if not surname:
                return None
        if all(word in parse.lexicon.calendar for word in words) and name.type != "PER":
            return None
        if len(words) > 1 and words[-1] in _OFFICES and name.type != "MISC":
            return self.finish(replace(name, end=name.end - 1, type=None if name.type == "PER" else name.type))
        if len(words) > 1 and words[-1] in LEGAL_FORMS and words[-1] not in ("se", "spa", "ab"):
            return replace(name, type="ORG")
        start = name.start
        if name.type in ("PER", None) or words[0] in ("mr", "mrs", "ms", "dr", "prof", "sra", "srta"):
            while start < name.end - 1 and self._is_title(start, name):
                start += 1
        if start > name.start or (name.type != "LOC" and self._titled(start)):
            return replace(name, start=start, type="PER", titled=True)
        if not name.label and len(words) == 1 and words[0] in self.common and parse.lang == "en":
            return None
        return name

    def _titled(self, start: int) -> bool:
        before = self.parse.words[start - 1] if start and not self.parse.opens_sentence(start) else ""
        return before.istitle() and _bare(before) in TITLES

    def _is_title(self, token: int, name: Proper) -> bool:
        parse = self.parse
        following = parse.words[token + 1]
        if _bare(parse.words[token]) in TITLES or parse.words[token] == ".":
            ordinary = parse.lower[token + 1] in self.common and _bare(following) not in TITLES
            return not following.islower() and (name.type == "PER" or not ordinary or len(parse.words[token]) < 5)
        if token + 2 >= name.end or given_name_share(parse.words[token]):
            return False
        # A role before a full name, as in "Goalkeeper Dana Okoro", or the first word of a title: "Foreign Secretary".
        role = noun(parse.lower[token], parse.lang).type == "PER" and given_name_share(following) > 0
        return parse.lower[token] in self.common and (role or _bare(following) in TITLES)
