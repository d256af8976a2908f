"""Plain typed data that every stage shares."""

from samewho.core.errors import ChangedError, InputError, ModelError, NotFoundError, SamewhoError, StoreError
from samewho.core.results import Analysis, Entity, Report, Skipped
from samewho.core.settings import Settings
from samewho.core.text import LANGUAGES, TYPES, Document, EntityType, Gender, Kind, Lang, Mention, Span

__all__ = [
    "LANGUAGES",
    "TYPES",
    "Analysis",
    "ChangedError",
    "Document",
    "Entity",
    "EntityType",
    "Gender",
    "InputError",
    "Kind",
    "Lang",
    "Mention",
    "ModelError",
    "NotFoundError",
    "Report",
    "SamewhoError",
    "Settings",
    "Skipped",
    "Span",
    "StoreError",
]
