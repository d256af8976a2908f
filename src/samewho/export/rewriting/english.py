"""Puts a name in place of an English pronoun."""

from samewho.core import Mention
from samewho.export.rewriting.draft import Draft
from samewho.export.rewriting.referents import Referent
from samewho.lexicon.english import ENGLISH
from samewho.lexicon.grammar import words

_SPELT_OUT = {"'ll": "will", "'re": "are", "'ve": "have", "'m": "am"}
_THIRD_PERSON = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does"}
_THIRD_PERSON |= {"aren": "isn", "weren": "wasn", "haven": "hasn", "don": "doesn"}
_UNINFLECTED = words(
    "can cannot could couldn did didn had hadn may might must shall should shouldn was wasn will won would wouldn 'd"
)
# Forms that are obsolete, or part of another word, as in "let's".
_NEVER = words("'s 'em em ya thou thee ye thy thine")
# After these, a name would not fit where the pronoun does: "they all", "he who", "you two".
_ONLY_AFTER_PRONOUNS = words("all both each who whom two three guys / -")
# Function words that may still begin what is owned: "her own boat", "her many friends".
_IN_NOUN_PHRASE = words("own very many few most only other every further once then will")
# "her" after these is the object even before a noun: "told her stories", "call her Ana".
_TWO_OBJECTS = words("tell tells told telling call calls called calling wish wished")
# "her" after these may be the subject of a plain verb: "let her work".
_BARE_INFINITIVE = words(
    "let lets letting make makes made making help helps helped see saw seen hear heard watch watched"
)
_TIMES = words("today tonight tomorrow yesterday")
_PERIODS = words("night day morning evening week weekend month year time")


def rewrite(draft: Draft, at: int, mention: Mention, referent: Referent) -> None:
    word = draft[at]
    pronoun = ENGLISH.pronouns.get(word)
    if pronoun is None or pronoun.role in ("reflexive", "demonstrative") or word in _NEVER:
        return
    if mention.start != draft.starts[at] or _is_fixed(draft, at, mention.chain):
        return
    one_person = referent.type == "PER" and not referent.plural
    we = pronoun.person == 1 and pronoun.number == "plural"
    if (pronoun.number == "singular" and referent.plural) or (we and one_person):
        return
    if pronoun.role == "possessive" or (word == "her" and is_possessive(draft, at)):
        draft.replaced[at] = _possessive(referent, draft.apostrophe)
        return
    if draft[at + 1] in _ONLY_AFTER_PRONOUNS and word not in ("him", "her", "me", "it"):
        return
    needs_agreement = word == "i" or (one_person and word == "they") or (word == "you" and not referent.plural)
    if needs_agreement and not _agree(draft, at):
        return
    draft.replaced[at] = referent.name
    if verb := _spelt_out(draft, at + 1):
        draft.replaced[at + 1] = " " + draft.replaced.get(at + 1, verb)


def _spelt_out(draft: Draft, n: int) -> str | None:
    """The verb that a contraction stands for. None where it may be either of two, as in "he's called"."""
    following = n + 1 + (draft.usual_class(n + 1) == "adverb" or draft[n + 1] == "not")
    word, classes = draft[following], draft.classes(following)
    perfect, past = word in ("been", "got", "had"), "past" in classes or word.endswith("ed")
    if draft[n] == "'s":
        return "has" if perfect else None if past else "is"
    if draft[n] == "'d":
        return None if past and "verb" in classes else "had" if perfect or past or word == "better" else "would"
    return _SPELT_OUT.get(draft[n])


def _is_fixed(draft: Draft, at: int, chain: int) -> bool:
    """ "He or she", "isn't he?", "Her Majesty", and a pronoun that is about to be named: "I, Ana", "he is Tom"."""
    paired = any(draft[at + step] in ("or", "/") and draft[at + 2 * step] in ENGLISH.pronouns for step in (-1, 1))
    tag_question = draft[at + 1] == "?" and "," in (draft[at - 2], draft[at - 3]) and _is_auxiliary(draft, at - 1)
    style = draft.written(at + 1) in ("Majesty", "Highness", "Excellency", "Holiness", "Honor", "Honour", "Royal")
    joint = draft[at + 1] in ("is", "was", "am", "'s", "'m") or (draft[at + 1] == "," and draft[at] in ("i", "we"))
    named = joint and any(m.chain == chain and m.name_span for m in draft.opening[at + 2])
    return paired or tag_question or style or named


def _is_auxiliary(draft: Draft, n: int) -> bool:
    return draft[n] in _UNINFLECTED or draft[n] in ("'t", *_THIRD_PERSON, *_THIRD_PERSON.values())


def _possessive(referent: Referent, apostrophe: str) -> str:
    name = referent.name
    if name.endswith(("'s", "’s")):
        return name
    plural_in_form = name.endswith("s") and (referent.type != "PER" or name.startswith("the "))
    return name + apostrophe + ("" if plural_in_form else "s")


def is_possessive(draft: Draft, at: int) -> bool:
    """Is this "her" the one of "her vineyard", or the one of "thanked her"?"""
    word, previous, kind = draft[at + 1], draft[at - 1], draft.usual_class(at + 1)
    if not draft.is_word(at - 1) and previous not in (")", "”"):
        return draft.is_word(at + 1) or word in ('"', "“", "$", "£", "€", "\n")
    if word in ('"', "“", "‘", "'", "$", "£", "€"):
        return draft.ends[at] < draft.starts[at + 1]
    if not draft.is_word(at + 1) or previous in _TWO_OBJECTS or word in _TIMES:
        return False
    if any(mention.end > draft.ends[at] for mention in draft.opening[at]) and word not in ("and", "or"):
        return True
    if word in ("last", "next", "every") and (draft[at + 2] in ENGLISH.calendar or draft[at + 2] in _PERIODS):
        return False
    if word in _IN_NOUN_PHRASE:
        return word in ("own", "will") or _may_be_owned(draft, at + 2)
    if word in ENGLISH.stop_words or kind == "other":
        return False
    if kind == "adverb" or (kind is None and word.endswith("ly")):
        after_preposition = draft.usual_class(at - 1) == "other"
        return _may_be_owned(draft, at + 2) or (after_preposition and "noun" in draft.classes(at + 1))
    if previous in _BARE_INFINITIVE and "verb" in draft.classes(at + 1)[:2] and not word.endswith("s"):
        return kind == "noun" and not previous.startswith("let")
    if kind in ("adjective", "past") and "noun" not in draft.classes(at + 1):
        listed = draft[at + 2] in (",", "and") and draft.usual_class(at + 3) in ("adjective", "past", None)
        return _may_be_owned(draft, at + 2) or listed or word.endswith("st")
    return True


def _may_be_owned(draft: Draft, n: int) -> bool:
    return draft.is_word(n) and draft[n] not in ENGLISH.stop_words and draft.usual_class(n) not in ("other", "adverb")


def _agree(draft: Draft, at: int) -> bool:
    """Puts the verb of "I", "you" or one person's "they" in the third person. False if it cannot be told."""
    if _is_auxiliary(draft, at - 1) and draft[at - 1] not in ("have", "has", "had"):
        return draft[at - 1 - (draft[at - 1] == "'t")] in _UNINFLECTED
    governed = draft.usual_class(at - 1) in ("verb", "past", "nonfinite")
    verb = at + 1
    while verb < at + 3 and draft.usual_class(verb) == "adverb":
        verb += 1
    word = _SPELT_OUT.get(draft[verb], draft[verb])
    if draft[at - 1] in ("and", "or") and draft.closing[at - 2]:
        return True
    if word in _THIRD_PERSON:
        draft.replaced[verb] = _THIRD_PERSON[word]
        return True
    if word in _UNINFLECTED or "past" in draft.classes(verb)[:1] or (word.endswith("ed") and not draft.classes(verb)):
        return True
    if "verb" not in draft.classes(verb) or (word == "like" and governed):
        # "Thank you" takes no name, but other objects do.
        return (
            draft[at] == "you" and draft[at - 1] != "thank" and draft.is_word(at - 1) and not _may_be_owned(draft, verb)
        )
    # A second verb would need changing too, and "you" after a verb may be its object: "let you go".
    if (governed and draft[at] == "you") or _coordinated(draft, verb):
        return False
    draft.replaced[verb] = _third_person(word)
    return True


def _coordinated(draft: Draft, verb: int) -> bool:
    for n in range(verb + 1, verb + 20):
        if draft[n] in (".", "!", "?", ";", ""):
            break
        if draft[n] in ("and", "or", "but") and draft.usual_class(n + 1) == "verb":
            return True
    return False


def _third_person(verb: str) -> str:
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "z", "o")) else "s")
