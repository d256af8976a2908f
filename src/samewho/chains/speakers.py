"""A document's quotations, each with the mention that speaks it."""

from collections.abc import Mapping, Sequence

from samewho.core import Mention
from samewho.core.links import chances_of_name
from samewho.core.speech import Speech
from samewho.language.candidates import Candidate
from samewho.language.parse import Parse
from samewho.language.quotes import Quote

# Fewer words in marks are a term or a nickname, unless someone is said to speak them.
_LEAST_WORDS = 4
_LONGEST_TITLE = 7
# Below this chance, no speaker is better than the likeliest.
LEAST_CHANCE = 0.5


def speech_of(
    parse: Parse, quotes: Sequence[tuple[Quote, Candidate | None]], mentions: Mapping[Candidate, Mention]
) -> list[Speech]:
    """`quotes` have their speakers' candidates, and `mentions` what each candidate was reported as."""
    spoken = [(quote, speaker) for quote, speaker in quotes if _is_spoken(parse, quote)]
    chances = chances_of_name(list(mentions.values())) if spoken else {}
    found = {}
    for quote, candidate in spoken:
        first, last = quote.marked or (quote.start, quote.end)
        span, speaker = (parse.starts[first], parse.ends[last - 1]), candidate and mentions.get(candidate)
        chance = quote.chance * chances[speaker.start, speaker.end] if speaker else 0.0
        sure = speaker is not None and chance >= LEAST_CHANCE
        found[span] = Speech(*span, speaker.start, speaker.end, round(chance, 3)) if speaker and sure else Speech(*span)
    return sorted(found.values(), key=lambda each: each[:2])


def _is_spoken(parse: Parse, quote: Quote) -> bool:
    """A title is not, whoever says it. Nor is an e-mail's body, which is a turn with no chance."""
    if not quote.marked:
        return quote.chance > 0 and quote.start < quote.end
    words = [token for token in range(quote.start, quote.end) if parse.words[token][0].isalnum()]
    ended = parse.words[quote.end - 1] in (".", ",", "!", "?") or parse.words[quote.marked[0]] in "—―–-"
    telling = [parse.words[token] for token in words if parse.lower[token] not in parse.lexicon.stop_words]
    titled = bool(telling) and all(not word[0].islower() for word in telling)
    introduced = parse.opens_sentence(quote.marked[0])
    # In the middle of a sentence, speech needs no capital: su libro "Cuando la luna cambie".
    capital = parse.words[quote.start].istitle() and parse.words[quote.start] != "I"
    titled |= capital and not (
        introduced or ended or parse.words[quote.marked[0] - 1] == "," or len(words) > _LONGEST_TITLE
    )
    if not words or (titled and not (introduced and (ended or len(words) >= _LEAST_WORDS))):
        return False
    has_a_verb = any(parse.pos[token] in ("VERB", "AUX") for token in words)
    return quote.chance > 0 or (has_a_verb and len(words) >= _LEAST_WORDS) or (introduced and ended)
