"""Which of a document's links are in doubt."""

from collections.abc import Iterable

from samewho.core import Mention, Span

# A link that is wrong one time in four, or more often, is shown as doubtful.
DOUBTFUL = 0.75


def doubtful_links(mentions: Iterable[Mention]) -> dict[Span, Mention]:
    """For each mention in doubt, the one whose link is the cause: itself, or one on its way back to a name."""
    weakest: dict[Span, Mention] = {}
    names: set[Span] = set()
    for mention in sorted(mentions, key=lambda mention: (mention.start, -mention.end)):
        span = mention.start, mention.end
        if mention.chance is not None and mention.chance < DOUBTFUL:
            weakest[span] = mention
        elif mention.antecedent in weakest and mention.antecedent not in names:
            weakest[span] = weakest[mention.antecedent]
        if mention.kind == "name":
            names.add(span)
    return weakest
