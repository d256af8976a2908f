"""Lays a document's mentions over the tokens of the labelled file that it was read from."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from samewho.core import Mention
from samewho.core.labelled import Word, highest_word
from samewho.export.sentences import TokenMention


def placed(mentions: Sequence[Mention], words: Sequence[Word]) -> Iterator[TokenMention]:
    """By their positions among all the words. A dropped subject goes to the file's empty node, or else to its verb."""
    written = [n for n, word in enumerate(words) if not word.empty]
    starts, ends = [words[n].start for n in written], [words[n].end for n in written]
    subjects_last = sorted(enumerate(words), key=lambda each: any("subj" in dep for _, dep in each[1].dependencies))
    empty = {(word.start, word.end): n for n, word in subjects_last if word.empty}
    for mention in mentions:
        own = written[bisect_right(ends, mention.start) : bisect_left(starts, mention.end)]
        if mention.kind == "zero" and (node := empty.get((mention.start, mention.end))) is not None:
            yield TokenMention(mention, node, node, node)
        elif own:
            # Of "del", only the article can open a mention.
            own = own[len(own) > 2 and words[own[0]][:2] == words[own[1]][:2] :]
            head = own[0] if (top := highest_word(own, words)) is None else top
            own = [n for n in own if words[n].sentence == words[head].sentence]
            yield TokenMention(mention, own[0], own[-1], head)
