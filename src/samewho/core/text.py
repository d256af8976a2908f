"""Documents and the mentions in them."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from samewho.core.display import as_html

Lang = Literal["en", "es"]
Kind = Literal["name", "nominal", "pronoun", "zero"]
EntityType = Literal["PER", "ORG", "LOC", "MISC"]
Gender = Literal["female", "male"]
Span = tuple[int, int]

LANGUAGES: tuple[Lang, ...] = get_args(Lang)
TYPES: tuple[EntityType, ...] = get_args(EntityType)


@dataclass(frozen=True, slots=True, kw_only=True)
class Mention:
    """A phrase that refers to something.

    Attributes:
        start: Where it begins in its document's text, in code points.
        end: Just past its last code point.
        kind: "name", "nominal", "pronoun", or "zero" for a dropped subject, which has the span of its verb.
        type: "PER", "ORG", "LOC" or "MISC". Something without a name may have None.
        name_span: The start and the end of the name that heads it, if one does.
        chain: A number that the document's mentions of one thing share.
        entity: The id of its entity. None if its chain has no name, or a person rejected the entity.
        decision: The number of the person's decision that put it in its entity, or in none.
        document: Its document's id.
        text: Its own text.
        antecedent: The start and the end of the mention to which the model linked it. None if it opens its chain, if
            a person assigned it, or if it was analysed by a samewho that kept no links.
        chance: The probability of that link, or None.

    Example:
        >>> mention = corpus.document("a").mentions[0]
        >>> mention.text, mention.start, mention.kind
        ('Ilse Varnhagen', 0, 'name')
    """

    start: int
    end: int
    kind: Kind = "nominal"
    type: EntityType | None = None
    name_span: Span | None = None
    chain: int = 0
    entity: str | None = None
    decision: int | None = None
    document: str = ""
    text: str = ""
    antecedent: Span | None = None
    chance: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """A text and its mentions. In a notebook it displays itself with them highlighted.

    Attributes:
        id: Its own in the corpus.
        text: Never altered once read.
        lang: "en" or "es". None until it is known.
        source: Where it came from.
        metadata: What else its file or its record gave, such as a "title" or a "date".
        mentions: In the order of the text.

    Example:
        >>> corpus.document("a").text
        'Ilse Varnhagen runs the Corvane Institute.'
    """

    id: str
    text: str
    lang: Lang | None = None
    source: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    mentions: tuple[Mention, ...] = ()
    # The kind of file that it has just been read from, for the run's report. It is not stored.
    _format: str = field(default="", repr=False, compare=False)

    def _repr_html_(self) -> str:
        return as_html(self)

    def page_at(self, offset: int) -> int | None:
        """Finds the page of a PDF, or the slide, that holds a place in the text.

        Args:
            offset: The place, such as a mention's `start`.

        Returns:
            The page, counted from 1. None where there are no pages.

        Example:
            >>> samewho.Document(id="a", text="One. Two.", metadata={"page_starts": [0, 5]}).page_at(6)
            2
        """
        starts = self.metadata.get("page_starts")
        try:
            return bisect_right(starts, offset) or None if isinstance(starts, list) else None
        except TypeError:  # A record of the user's has a key of that name.
            return None
