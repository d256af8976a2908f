"""Gives a short name or a description its full name."""

from samewho.core import Mention
from samewho.export.rewriting.draft import Draft
from samewho.export.rewriting.referents import Referent
from samewho.lexicon import LEXICONS

# After a longer description, a name in brackets would seem to belong to its last words.
_LONGEST_DESCRIPTION = 6


def unadorned(referent: Referent) -> str:
    article, _, rest = referent.name.partition(" ")
    return rest if article in ("the", "el", "la", "los", "las") and rest else referent.name


def gloss(draft: Draft, mention: Mention, referent: Referent) -> dict[int, tuple[str, str]]:
    """What goes before and after some of its words: "Daniel Moreno", "IMF (International…)", "the firm (Corvane)"."""
    words, name = draft.words_in(*(mention.name_span or (mention.start, mention.end))), unadorned(referent)
    words = words[:-1] if words and draft[words[-1]] in ("'s", "'") else words
    if not words:
        return {}
    own = " ".join(draft.text[draft.starts[words[0]] : draft.ends[words[-1]]].split())
    bracketed = {words[-1]: ("", f"({name})")}
    if not mention.name_span:
        definite = LEXICONS[draft.lang].determiners.get(draft[words[0]]) in ("definite", "demonstrative")
        return bracketed if definite and len(words) <= _LONGEST_DESCRIPTION else {}
    before, found, after = f" {name} ".partition(f" {own} ")
    if found and referent.type == "PER":
        ends = {words[0]: (before.strip(), ""), words[-1]: ("", after.strip())}
        return ends if len(words) > 1 else {words[0]: (before.strip(), after.strip())}
    # A piece of a thing's name often means something else: Coron is not Coron Island, nor Penn State its wiki.
    if found and (mention.type == "LOC" or " " in own):
        return {}
    # "French" is no short form of France.
    is_a_name = found or own.replace(".", "").isupper() or mention.type in ("PER", "ORG")
    return bracketed if is_a_name and len(own) < len(name) else {}
