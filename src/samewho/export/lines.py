"""Which line breaks of a text are shown: a hard wrap is undone, and a list keeps its lines."""

import re
from itertools import pairwise

from samewho.lexicon import LEXICONS

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# Nobody wraps prose at a smaller width. A first line of up to the second is taken for a headline.
_NARROWEST_WRAP, _LONGEST_HEADLINE = 45, 60
_SENTENCE_ENDS = tuple('.!?:"”')
_STOP_WORDS = frozenset(word for lexicon in LEXICONS.values() for word in lexicon.stop_words)


def flowing(text: str) -> str:
    """Of the same length, so that offsets hold. A break stays unless the words show that a sentence runs across it."""
    lines = _CONTROL.sub(" ", text).split("\n")
    shown, running = [lines[0]], False
    for number, (line, following) in enumerate(pairwise(lines)):
        line = line.rstrip()
        full = len(line) >= _NARROWEST_WRAP if number else len(line) > _LONGEST_HEADLINE
        unended = full and not line.endswith(_SENTENCE_ENDS) and following[:1].strip() != ""
        evident = unended and (following[0].islower() or line.split()[-1] in _STOP_WORDS)
        shown += " " if evident or (unended and running) else "\n", following
        running = evident
    return "".join(shown)
