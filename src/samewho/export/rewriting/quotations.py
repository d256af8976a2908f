"""Finds the words that someone is quoted as saying."""

import re

from samewho.export.rewriting.draft import Draft

# An apostrophe with no partner within this many characters opens no quotation.
LONGEST_SINGLE = 2000
_IN_PARAGRAPH = r"(?!\n[^\S\n]*+\n)"
# A quotation that runs on to the next paragraph is left open, and its mark is repeated there.
_QUOTATION = re.compile(
    rf"""«(?:{_IN_PARAGRAPH}[^»])*+
    |(?:[“„]|``|(?<![\w.,!?])")(?:\n[^\S\n]*+"|{_IN_PARAGRAPH}(?!'')[^"”])*+(?:["”]|'')?
    |(?<![\w.,!?'’])['‘](?=[^\W\d])(?:{_IN_PARAGRAPH}(?!\s['‘]\w).){{1,{LONGEST_SINGLE}}}?
        (?:[^\ss]['’](?!\w)|s['’](?!\w|\s[a-z])|s['’](?![^'’]{{0,{LONGEST_SINGLE}}}+(?<=\S)['’](?!\w)))""",
    re.VERBOSE | re.DOTALL,
)
# Spanish dialogue opens with a dash, and further dashes take turns to leave it and to return.
_DIALOGUE = re.compile(r"^[^\S\n]*+[—―](?:[^\n]|\n(?=[a-zá-ú]))*+", re.MULTILINE)
_SPOKEN = re.compile(r"[—―][^—―]*[—―]?")


def quoted_words(draft: Draft) -> set[int]:
    spans = [match.span() for match in _QUOTATION.finditer(draft.text)]
    if draft.lang == "es":
        for turn in _DIALOGUE.finditer(draft.text):
            spans += (match.span() for match in _SPOKEN.finditer(draft.text, *turn.span()))
    return {n for start, end in spans for n in range(draft.word_at(start), draft.word_at(end - 1) + 1)}
