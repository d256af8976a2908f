"""Puts a name in place of a Spanish pronoun, or where a subject was dropped."""

import re

from samewho.core import Mention
from samewho.export.rewriting.draft import Draft
from samewho.export.rewriting.referents import Referent
from samewho.lexicon.grammar import words
from samewho.lexicon.spanish import SPANISH

_ACCUSATIVE, _DATIVE = words("lo la los las"), words("le les")
_CLITICS = _ACCUSATIVE | _DATIVE | words("se me te nos os")
_BEFORE_VERB = _CLITICS | words("no ya también tampoco nunca jamás siempre sólo solo aún todavía apenas sí")
_HAVE = words(
    "ha han había habían habrá habrán habría habrían haya hayan hubiera hubieran hubiese hubiesen he hemos haber"
)
_BE = words("es son era eran fue fueron será serán sería sea sido ser está están estaba estaban estuvo estar parece")
_IMPERSONAL = words("hay hubo hace")
_QUESTION_WORDS = words("qué cómo cuándo dónde adónde cuánto cuál quién")
_RELATIVES = words("que quien quienes cual cuales")
# Phrases whose possessive cannot be spelt out: "por su parte".
_IDIOMS = {
    "por": words("parte cuenta"),
    "a": words("vez juicio favor entender parecer pesar cargo costa lado alrededor"),
    "en": words("día momento caso mayoría totalidad conjunto contra favor lugar haber defecto nombre honor"),
    "de": words("parte"),
}
# Feminine nouns that take "el", for their stressed first a.
_STRESSED_A = words(
    "acta agua águila ala alma alza ama ancla ansia área arma arpa asma aula aura ave habla hacha hambre"
)
_FEMININE_ENDING = re.compile(r"(?:[cs]ión|[cs]iones|dad|dades|tud|tudes|[ae]ncias?|ezas?|uras?|erías?)\Z")
_MASCULINE_ENDING = re.compile(r"(?:os?|ajes?|or|ores)\Z")
_VERB_ENDING = re.compile(r"(?:ó|aron|ieron|aban?|rán?)\Z")
_PARTICIPLE = re.compile(r"(?:[aií]d|ch|st|[elr]t|it)o\Z")
_INFINITIVE_OR_GERUND = re.compile(r"(.*(?:[aeií]r|[aá]ndo|[iy][eé]ndo))(?:se|nos|me|te|l[aeo]s?)*\Z")
# Words between an object and the clitic that repeats it: "a Nerea nunca se le dijo".
_REACH = 10


def rewrite(draft: Draft, at: int, mention: Mention, referent: Referent) -> None:
    word = draft[at]
    if mention.kind == "zero":
        _dropped_subject(draft, at, mention.chain, referent)
    elif mention.start > draft.starts[at]:
        _enclitic(draft, at, draft.text[mention.start : mention.end].lower(), mention.chain, referent)
    elif word in _ACCUSATIVE | _DATIVE:
        _proclitic(draft, at, mention.chain, referent)
    elif word in ("su", "sus"):
        _possessive(draft, at, referent)
    elif pronoun := SPANISH.pronouns.get(word):
        stressed = pronoun.person == 3 and pronoun.gender and (pronoun.number == "plural") == referent.plural
        bound = draft[at - 1] in ("todos", "todas") or draft[at + 1].startswith(("mism", "últim"))
        if stressed and not bound:
            _put(draft, at, referent.name)


def _joined(preposition: str, phrase: str) -> str:
    """An article with a capital is part of the name, and does not fuse: "de El Salvador"."""
    article, _, rest = phrase.partition(" ")
    fused = SPANISH.contractions.get((preposition, article))
    return f"{fused} {rest}".rstrip() if fused else f"{preposition} {phrase}"


def _put(draft: Draft, at: int, phrase: str) -> None:
    """Replaces a word, and mends the one before it: "de él" becomes "del Banco", and "y ella" "e Irene"."""
    previous = draft[at - 1]
    if (previous, phrase.partition(" ")[0]) in SPANISH.contractions:
        draft.replaced[at - 1], phrase = "", _joined(previous, phrase)
    elif previous in ("y", "e"):
        draft.replaced[at - 1] = "e" if re.match(r"(?i)h?[ií](?![aeo])", phrase) else "y"
    draft.replaced[at] = phrase


def _verb_end(draft: Draft, verb: int) -> int:
    """The last word of a verb such as "ha podido ver"."""
    while not draft.capitalised(verb + 1):
        following, kind = draft[verb + 1], draft.usual_class(verb + 1)
        participle = _PARTICIPLE.search(following) and (draft[verb] in _HAVE or draft[verb] == "sido")
        if not (participle or (kind in ("nonfinite", None) and _INFINITIVE_OR_GERUND.match(following))):
            break
        verb += 1
    return verb


def _dropped_subject(draft: Draft, verb: int, chain: int, referent: Referent) -> None:
    word, classes = draft[verb], draft.classes(verb)
    third = "third" in classes or ("verb" not in classes and re.search(r"[aeóán]\Z", word))
    if not third or word in _IMPERSONAL or word.endswith("n") != referent.plural:
        return
    first, last = verb, _verb_end(draft, verb)
    while draft[first - 1] in _BEFORE_VERB and not draft.capitalised(first):
        first -= 1
    previous = draft[first - 1]
    # The subject is there after all: just before, just after, as a relative pronoun, or shared with another verb.
    before = first - 1 - (previous in _RELATIVES)
    named = draft.closes(before - (draft[before] == "," and previous in _RELATIVES), chain)
    shared = previous in ("y", "e", "o", "ni", "quien", "quienes") and not draft.capitalised(first - 1)
    if named or shared or draft.opens(last + 1, chain):
        return
    after_quotation = previous in ("—", "―") or (previous == "," and draft[first - 2] in ('"', "”", "»"))
    aside = previous == "," and not draft.is_word(last + 1) and draft[last + 1] != ":"
    if previous in _QUESTION_WORDS or aside or (after_quotation and word in SPANISH.speech_verbs):
        draft.after[last] = " ".join([referent.name, draft.after.get(last, "")]).rstrip()
    else:
        draft.before[first] = referent.name


def _proclitic(draft: Draft, at: int, chain: int, referent: Referent) -> None:
    """ "La sustituirá" becomes "sustituirá a Nerea". "Le" stays, since Spanish repeats it: "le dijo a Nerea"."""
    clitic, last = draft[at], _verb_end(draft, at + 1)
    if not draft.is_word(at + 1) or draft[at + 1] in _CLITICS | _RELATIVES:
        return
    # "Se lo dio" would need "le", and the object of "lo va a ver" belongs to a verb further on.
    linked = draft[last + 1] in ("a", "de", "que") and _INFINITIVE_OR_GERUND.match(draft[last + 2])
    if linked or (clitic in _ACCUSATIVE and (draft[at - 1] in _CLITICS or draft[last] in _BE)):
        return
    if _add_object(draft, at, last, clitic, chain, referent) and clitic in _ACCUSATIVE:
        draft.replaced[at] = ""


def _enclitic(draft: Draft, at: int, clitic: str, chain: int, referent: Referent) -> None:
    verb = draft[at].removesuffix(clitic)
    found = _INFINITIVE_OR_GERUND.match(verb)
    if not found or (clitic in _ACCUSATIVE and (found[1] != verb or verb in _BE)):
        return
    if _add_object(draft, at, _verb_end(draft, at) if verb == "haber" else at, clitic, chain, referent):
        # The written accent was only there for the extra syllable.
        plain = verb.replace("ándo", "ando").replace("éndo", "endo")
        draft.replaced[at] = plain if clitic in _ACCUSATIVE else draft[at]


def _add_object(draft: Draft, at: int, verb: int, clitic: str, chain: int, referent: Referent) -> bool:
    if clitic not in _ACCUSATIVE | _DATIVE or clitic.endswith("s") != referent.plural:
        return False
    # Whether an organisation takes "a" depends on the verb: "acusó al Banco", "fundó el Banco".
    if clitic in _ACCUSATIVE and referent.type in ("ORG", None):
        return False
    if _object_is_named(draft, at, verb, chain) or (clitic in _DATIVE and draft[verb + 1] in ("a", "al")):
        return False
    phrase = _joined("a", referent.name) if clitic in _DATIVE or referent.type == "PER" else referent.name
    draft.after[verb] = " ".join([draft.after.get(verb, ""), phrase]).lstrip()
    return True


def _object_is_named(draft: Draft, at: int, verb: int, chain: int) -> bool:
    """As in "a Nerea le gusta", "a quien le dijo" and "le dio el libro a ella"."""
    for places in (range(at - 1, at - _REACH, -1), range(verb + 1, verb + _REACH)):
        for n in places:
            if draft[n] in (".", ";", ":", "!", "?", "\n", ""):
                break
            relative = n < at and not _RELATIVES.isdisjoint((draft[n + 1], draft[n + 2]))
            if draft[n] in ("a", "al") and (relative or draft.opens(n + 1, chain)):
                return True
    return draft[at - 1] in _RELATIVES and draft.closes(at - 2, chain)


def _possessive(draft: Draft, at: int, referent: Referent) -> None:
    """ "Su firme decisión" becomes "la firme decisión de Nerea"."""
    noun = at + 1
    while draft.usual_class(noun) == "adjective" and (_gender(draft, noun + 1) or "noun" in draft.classes(noun + 1)):
        noun += 1
    gender = _gender(draft, noun)
    if gender is None or draft.capitalised(noun) or draft[noun] in _IDIOMS.get(draft[at - 1], ()):
        return
    last = noun
    while "adjective" in draft.classes(last + 1) and draft.usual_class(last + 1) not in ("third", "adverb", "other"):
        last += 1
    if not _ends_phrase(draft, last + 1) or last in draft.after:
        return
    feminine = gender == "feminine" and draft[at + 1] not in _STRESSED_A
    _put(draft, at, ("el", "la", "los", "las")[feminine + 2 * (draft[at] == "sus")])
    draft.after[last] = _joined("de", referent.name)


def _gender(draft: Draft, n: int) -> str | None:
    """None unless the word is a noun that has one gender."""
    classes = draft.classes(n)
    if not classes and draft[n].isalpha():
        return (
            "feminine"
            if _FEMININE_ENDING.search(draft[n])
            else "masculine"
            if _MASCULINE_ENDING.search(draft[n])
            else None
        )
    nouns = [kind for kind in classes if kind in ("masculine", "feminine", "noun")]
    return nouns[0] if len(nouns) == 1 and nouns[0] != "noun" else None


def _ends_phrase(draft: Draft, n: int) -> bool:
    """Can "de Nerea" stand before this word? Not in "su ministro de Hacienda", nor in "su hermano Iker"."""
    word = draft[n]
    if word in ("de", "del"):
        return draft[n + 1] == "que" or (draft.usual_class(n + 1) == "nonfinite" and draft[n + 1].endswith("r"))
    if word in ("y", "e", "o", "u", "ni"):
        return draft[n + 1] != "de" and draft.usual_class(n + 1) in ("third", "verb", "other", "adverb", "nonfinite")
    if not draft.is_word(n):
        return word not in ("“", "«", "-", "/") and not (word in "\"'" and draft.is_word(n + 1))
    if draft.capitalised(n) or word in ("más", "menos", "muy", "tan"):
        return False
    return draft.usual_class(n) in ("third", "verb", "other", "adverb", "nonfinite") or bool(_VERB_ENDING.search(word))
