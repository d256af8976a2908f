"""Which of a document's links are in doubt."""

from collections.abc import Iterable

from samewho.core import Mention, Span

# A link that is wrong one time in four, or more often, is shown as doubtful.
DOUBTFUL = 0.75


def doubtful_links(mentions: Iterable[Mention]) -> dict[Span, Mention]:
    """For each mention in doubt, the one whose link is the cause: itself, or one on its way back to a name.

    A name ties itself to its entity, so doubt passes neither to it nor through it.
    """
    causes: dict[Span, Mention] = {}
    passed_on: dict[Span | None, Mention] = {}
    for mention in sorted(mentions, key=lambda mention: (mention.start, -mention.end)):
        span, named = (mention.start, mention.end), mention.kind == "name"
        if mention.chance is not None and mention.chance < DOUBTFUL:
            causes[span] = mention
        elif not named and mention.antecedent in passed_on:
            causes[span] = passed_on[mention.antecedent]
        if not named and span in causes:
            passed_on[span] = causes[span]
    return causes
