"""Words that someone is quoted as saying, as they are found in one document."""

from typing import NamedTuple

from samewho.core.text import Span


class Speech(NamedTuple):
    """A quotation with its marks, or a transcript's turn. The speaker is the span of a mention, if one is known."""

    start: int
    end: int
    speaker_start: int | None = None
    speaker_end: int | None = None
    # The chance that the speaker is the one whom that mention's chain names.
    confidence: float = 0.0

    @property
    def speaker(self) -> Span | None:
        if self.speaker_start is None or self.speaker_end is None:
            return None
        return self.speaker_start, self.speaker_end

    @property
    def opening(self) -> Span:
        """Where a speaker whom a person has assigned stands, as a mention of the kind "zero": on the opening mark."""
        return self.start, self.start + 1
