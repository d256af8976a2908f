"""Plain typed data that every stage shares."""

from samewho.model.errors import InputError, ModelError, NotFoundError, SamewhoError, StoreError
from samewho.model.text import LANGUAGES, TYPES, Document, EntityType, Gender, Kind, Lang, Mention, Span

__all__ = [
    "LANGUAGES",
    "TYPES",
    "Document",
    "EntityType",
    "Gender",
    "InputError",
    "Kind",
    "Lang",
    "Mention",
    "ModelError",
    "NotFoundError",
    "SamewhoError",
    "Span",
    "StoreError",
]
