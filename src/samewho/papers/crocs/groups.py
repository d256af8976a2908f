"""The mention groups that have no name, such as the paper's {the president's wife, first lady}."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from samewho.core import Mention
from samewho.core.summary import Summary
from samewho.language.parse import Parse

# A description is cut to this many tokens, since its clauses say little of who is meant.
_LONGEST = 9


def nameless_groups(document: str, parse: Parse, mentions: Sequence[Mention]) -> Iterator[Summary]:
    """A summary for each chain that describes a person, an organisation or a place, and never names it."""
    chains: dict[int, list[Mention]] = defaultdict(list)
    for mention in mentions:
        chains[mention.chain].append(mention)
    for number, own in chains.items():
        spans = [parse.tokens(mention.start, mention.end) for mention in own]
        nominal = (span for mention, span in zip(own, spans, strict=True) if mention.kind == "nominal")
        descriptions = tuple(dict.fromkeys(filter(None, (_description(parse, *span) for span in nominal))))
        if descriptions and own[0].type in ("PER", "ORG", "LOC") and not any(mention.name_span for mention in own):
            yield Summary(
                document=document,
                start=own[0].start,
                lang=parse.lang,
                chains=(number,),
                name=descriptions[0],
                names={},
                type=own[0].type,
                mention_count=len(own),
                sentences=tuple(sorted({parse.sentences[start] for start, end in spans if start < end})),
                descriptions=descriptions,
            )


def _description(parse: Parse, start: int, end: int) -> str:
    first = next((token for token in range(start, end) if parse.pos[token] != "DET"), end)
    return parse.text(first, min(end, first + _LONGEST)) if first < end else ""
