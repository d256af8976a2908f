"""Resolved text: a document with names in place of its pronouns."""

from collections.abc import Mapping

from samewho.core import Document
from samewho.export.rewriting import english, spanish
from samewho.export.rewriting.draft import Draft
from samewho.export.rewriting.quotations import quoted_words
from samewho.export.rewriting.referents import referents

_REWRITERS = {"en": english.rewrite, "es": spanish.rewrite}


def resolved_text(document: Document, names: Mapping[str, str] | None = None, *, quoted: bool = False) -> str:
    """Rewrites each pronoun and dropped subject whose chain has a name, where the result is grammatical.

    `names` gives the corpus-wide name of each entity id; other chains go by the fullest name that they hold. Words
    inside quotation marks stay as they were said, unless `quoted` is set.
    """
    pronouns = [mention for mention in document.mentions if mention.kind in ("pronoun", "zero")]
    if not pronouns:
        return document.text
    draft, known = Draft(document), referents(document, names or {})
    untouched = set() if quoted else quoted_words(draft)
    for mention in pronouns:
        at = draft.word_at(mention.start)
        if mention.chain in known and at not in untouched and draft.is_word(at) and draft.within_word(mention, at):
            _REWRITERS[document.lang or "en"](draft, at, mention, known[mention.chain])
    return draft.render()
