"""Everything in a parse that may be a mention. A candidate is known by its head; its edges are settled later."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from samewho.core import Kind
from samewho.language.parse import Parse
from samewho.language.proper_names import ProperName, find_names
from samewho.lexicon import Pronoun
from samewho.lexicon.name_words import CONNECTORS

# Dependants that hang from a noun without being part of its phrase.
_OUTSIDE = frozenset(
    {"case", "cc", "mark", "cop", "nsubj", "csubj", "aux", "advcl", "parataxis", "punct", "obl", "intj", "dep", "neg"}
)
_PARTS_OF_WORDS = frozenset({"flat", "fixed", "quantmod"})
_CLOSING = {")": "(", "]": "[", "”": "“", "»": "«", '"': '"'}


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidate:
    """`start` and `end` are the parser's view of the phrase, in tokens. Every span chosen for it holds its `core`."""

    head: int
    start: int
    end: int
    core: tuple[int, int]
    kind: Kind
    # Its own name, or that of an appositive: "the capital, Dhaka".
    name: ProperName | None = None
    pronoun: Pronoun | None = None
    coordinated: bool = False
    # A name inside a longer one: "Bank of England".
    nested: bool = False
    # For a pronoun that is written as the end of a verb, its number of letters.
    enclitic: int = 0

    @property
    def named(self) -> bool:
        """Is the head itself part of a name?"""
        return self.name is not None and self.name.start <= self.head < self.name.end

    def anchor(self, parse: Parse) -> int:
        """The token that stands for it in the encoder's links. A list shares its head with its first item."""
        if not self.coordinated:
            return self.head
        return next((t for t in range(self.head + 1, self.core[1]) if parse.deps[t] == "cc"), self.head)


def find_candidates(parse: Parse) -> list[Candidate]:
    """In the order of the text: by first token, and then the longer first."""
    names = find_names(parse)
    owner = {token: name for name in names for token in range(name.start, name.end)}
    found = [_phrase(parse, parse.root(name.start, name.end), name) for name in names]
    found += _nested_names(parse, names)
    for token in range(len(parse)):
        if token in owner:
            continue
        if pronoun := pronoun_at(parse, token):
            found.append(_word(token, "pronoun", pronoun))
        elif _heads_description(parse, token, owner):
            found.append(_phrase(parse, token, _appositive_name(parse, token, owner)))
        elif parse.lexicon.drops_subjects and parse.pos[token] in ("VERB", "AUX"):
            found += _on_verb(parse, token)
    found += [whole for part in found if part.kind != "zero" and (whole := _coordination(parse, part))]
    return sorted(found, key=text_order)


def text_order(candidate: Candidate) -> tuple[int, int, bool, int]:
    return candidate.start, -candidate.end, candidate.kind != "zero", candidate.head


def _word(token: int, kind: Kind, pronoun: Pronoun, enclitic: int = 0) -> Candidate:
    core = (token, token + 1)
    return Candidate(head=token, start=token, end=token + 1, core=core, kind=kind, pronoun=pronoun, enclitic=enclitic)


def pronoun_at(parse: Parse, token: int) -> Pronoun | None:
    pronoun = parse.lexicon.pronouns.get(parse.lower[token])
    if pronoun is None:
        return None
    pos, dep = parse.pos[token], parse.deps[token]
    if pronoun.role == "demonstrative":
        stands_alone = dep not in ("det", "mark", "advmod", "amod") and parse.tags[token] not in ("IN", "WDT")
        return pronoun if stands_alone and pos in ("PRON", "DET") else None
    if dep == "poss":
        return replace(pronoun, role="possessive")
    if pronoun.role == "possessive":
        return pronoun if pos != "NOUN" else None
    article = parse.lower[token] in parse.lexicon.determiners and dep == "det"
    return pronoun if (pos == "PRON" or parse.lower[token] in ("he", "she")) and not article else None


def _heads_description(parse: Parse, token: int, owner: dict[int, ProperName]) -> bool:
    pos, dep = parse.pos[token], parse.deps[token]
    if dep in _PARTS_OF_WORDS or parse.lower[token] in parse.lexicon.relatives:
        return False
    if pos in ("NOUN", "PROPN"):
        return dep != "compound" or (parse.lang == "en" and parse.heads[token] not in owner)
    if pos in ("NUM", "PRON", "DET", "ADJ", "SYM"):
        argument = dep in ("nsubj", "nsubjpass", "dobj", "pobj", "obj", "obl", "nmod", "appos", "poss", "attr")
        return argument and parse.tags[token] != "WDT" and (pos != "ADJ" or _has_determiner(parse, token))
    return False


def _has_determiner(parse: Parse, token: int) -> bool:
    return any(parse.lower[child] in parse.lexicon.determiners for child in parse.children[token])


def _appositive_name(parse: Parse, head: int, owner: dict[int, ProperName]) -> ProperName | None:
    children = parse.children[head]
    names = [owner[child] for child in children if child in owner and parse.deps[child] in ("appos", "flat")]
    # After the name itself, brackets hold its acronym, its party or its town.
    names = [*names[:1], *(name for name in names[1:] if parse.words[name.start - 1] != "(")]
    if len(names) != 1 or names[0].label == "NORP":
        return None
    listed = any(parse.deps[child] == "conj" for child in parse.children[parse.root(names[0].start, names[0].end)])
    plural = parse.tags[head] == "NNS" or "Number=Plur" in parse.tags[head]
    return None if listed or plural else names[0]


def _phrase(parse: Parse, head: int, name: ProperName | None) -> Candidate:
    own = name is not None and name.start <= head < name.end
    core = (name.start, name.end) if name and own else (head, head + 1)
    start, end = core
    lefts, rights = parse.subtrees
    for child in (child for token in range(*core) for child in parse.children[token]):
        dep = parse.deps[child]
        if dep == "conj" or (dep in _OUTSIDE and parse.tags[child] != "POS"):
            continue
        if dep == "advmod" and parse.lang == "es":
            continue
        start, end = min(start, lefts[child]), max(end, rights[child])
    start, end = trim(parse, start, end, core)
    return Candidate(head=head, start=start, end=end, core=core, kind="name" if name else "nominal", name=name)


def trim(parse: Parse, start: int, end: int, core: tuple[int, int]) -> tuple[int, int]:
    """Drops punctuation from a phrase's edges, but keeps a bracket that closes one inside it."""
    while start < core[0] and parse.pos[start] in ("PUNCT", "ADP", "CCONJ"):
        start += 1
    while end > core[1] and parse.pos[end - 1] in ("PUNCT", "CCONJ"):
        if _CLOSING.get(parse.words[end - 1]) in parse.words[start : end - 1]:
            break
        end -= 1
    return start, end


def _nested_names(parse: Parse, names: Sequence[ProperName]) -> Iterator[Candidate]:
    """The part of a name after its last connecting word, and a first part that the document also uses alone."""
    alone = {tuple(parse.words[name.start : name.end]): name for name in names if name.type != "PER"}
    for name in names:
        if name.type == "PER":
            continue
        joints = [token + 1 for token in range(name.start + 1, name.end - 1) if parse.lower[token] in CONNECTORS]
        parts = [(joints[-1], name.end)] if joints else []
        prefixes = ((name.start, end) for end in range(name.end - 1, name.start, -1))
        parts += [part for part in prefixes if tuple(parse.words[slice(*part)]) in alone][:1]
        for start, end in parts:
            known = alone.get(tuple(parse.words[start:end]))
            # A maker is named in its models, as in "Boeing 747", but not in its own longer names.
            if known is None or known.type == "LOC" or start > name.start or not parse.words[end].isalpha():
                inner = ProperName(start, end, known.label, known.type) if known else ProperName(start, end, "", None)
                head, first = parse.root(start, end), start - (start > name.start and parse.lower[start - 1] == "the")
                yield Candidate(
                    head=head, start=first, end=end, core=(start, end), kind="name", name=inner, nested=True
                )


def _coordination(parse: Parse, first: Candidate) -> Candidate | None:
    conjuncts = [child for child in parse.children[first.head] if parse.deps[child] == "conj"]
    if not conjuncts or first.nested or first.enclitic or parse.deps[first.head] == "conj":
        return None
    last = conjuncts[-1]
    if last < first.core[1] or parse.pos[last] not in ("NOUN", "PROPN", "PRON", "NUM"):
        return None
    core = (first.core[0], last + 1)
    start, end = trim(parse, first.start, parse.subtrees[1][last], core)
    return Candidate(head=first.head, start=start, end=end, core=core, kind="nominal", coordinated=True)


def _on_verb(parse: Parse, verb: int) -> Iterator[Candidate]:
    """The subject that a finite verb leaves out, and a pronoun joined to a verb's end."""
    tag, lower = parse.tags[verb], parse.lower[verb]
    if "PronType=Prs" in tag:
        for ending in [ending for ending in parse.lexicon.enclitics if lower.endswith(ending)][:1]:
            yield _word(verb, "pronoun", parse.lexicon.pronouns[ending], len(ending))
    if "VerbForm=Fin" in tag and not any(
        parse.deps[c] in ("nsubj", "csubj") for c in parse.children[clause(parse, verb)]
    ):
        person = 1 if "Person=1" in tag else 2 if "Person=2" in tag else 3
        subject = Pronoun("personal", person, "plural" if "Number=Plur" in tag else "singular")
        yield _word(verb, "zero", subject)


def clause(parse: Parse, verb: int) -> int:
    """The word that heads a verb's clause: the verb, unless it is an auxiliary or a copula."""
    return parse.heads[verb] if parse.deps[verb] in ("aux", "cop") else verb
