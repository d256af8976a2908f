"""Documents and the mentions in them."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

Lang = Literal["en", "es"]
Kind = Literal["name", "nominal", "pronoun", "zero"]
EntityType = Literal["PER", "ORG", "LOC", "MISC"]
Gender = Literal["female", "male"]
Span = tuple[int, int]

LANGUAGES: tuple[Lang, ...] = get_args(Lang)
TYPES: tuple[EntityType, ...] = get_args(EntityType)


@dataclass(frozen=True, slots=True, kw_only=True)
class Mention:
    """A phrase that refers to something: the half-open range [start, end) of code points in a document's text."""

    start: int
    end: int
    kind: Kind = "nominal"
    type: EntityType | None = None
    name_span: Span | None = None
    chain: int = 0
    entity: str | None = None
    # The number of the person's decision that put it in its entity, or in none.
    decision: int | None = None
    document: str = ""
    text: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """A text, never altered once read. `source` says where it came from; `lang` is None until it is known."""

    id: str
    text: str
    lang: Lang | None = None
    source: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    mentions: tuple[Mention, ...] = ()

    def _repr_html_(self) -> str:
        from samewho.export.html.notebook import document_html

        return document_html(self)

    def page_at(self, offset: int) -> int | None:
        """The page of a PDF, counted from 1, that holds this offset of the text. None where there are no pages."""
        starts = self.metadata.get("page_starts")
        try:
            return bisect_right(starts, offset) or None if isinstance(starts, list) else None
        except TypeError:  # A record of the user's has a key of that name.
            return None
