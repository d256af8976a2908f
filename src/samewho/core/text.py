"""Documents and the mentions in them."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from samewho.core.hooks import call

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
    # Of a mention that the user gave, its type in their own word, where that is none of ours.
    _label: str | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Chunk:
    """The characters from `start` to `end` of a document, as a `text` that stands alone, with its entities' ids."""

    document: str
    start: int
    end: int
    text: str
    entities: tuple[str, ...] = ()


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
    # By id, the names of the entities that it surely mentions.
    _names: dict[str, str] = field(default_factory=dict, repr=False, compare=False)

    def _repr_html_(self) -> str:
        return str(call("html", self))

    def resolved(self, start: int = 0, end: int | None = None) -> str:
        """Gives a slice of the text so that it stands alone.

        Pronouns become names, and an entity's first short name or description in the slice gains its full name. A
        link whose chance is under 0.8 is left as it was, and so are quoted words.

        Args:
            start: Where the slice begins, as in `text[start:end]`.
            end: Where it ends. By default it is the end of the text.

        Returns:
            The rewritten slice.

        Example:
            >>> [document] = samewho.resolve("Ilse Varnhagen has retired. She is 70.").documents
            >>> document.resolved(28)
            'Ilse Varnhagen is 70.'
        """
        return str(call("resolved", self, *slice(start, end).indices(len(self.text))[:2]))

    def chunks(self, size: int = 1000) -> list[Chunk]:
        """Cuts the text at its sentences, and resolves each piece.

        Args:
            size: The most characters of the source that a chunk holds. A longer sentence is cut between words.

        Returns:
            The chunks, in order. Each has its `document`, its `start` and `end` in the source, its resolved `text`,
            and the ids of its `entities`.

        Raises:
            SamewhoError: The size is below 1.

        Example:
            >>> [document] = samewho.resolve("Ilse Varnhagen has retired. She is 70.").documents
            >>> [(chunk.start, chunk.text) for chunk in document.chunks(30)]
            [(0, 'Ilse Varnhagen has retired.'), (28, 'Ilse Varnhagen is 70.')]
        """
        return list(call("chunks", self, size))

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
