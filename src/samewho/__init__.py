"""samewho: who is who across your documents."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from samewho.core import Document, Entity, Mention, SamewhoError
from samewho.core.hooks import provide

if TYPE_CHECKING:
    from samewho.corpus.corpus import Corpus, open, resolve
    from samewho.corpus.linking import link
    from samewho.corpus.matching import match

__all__ = ["Corpus", "Document", "Entity", "Mention", "SamewhoError", "link", "match", "open", "resolve"]

# Each of these is imported when it is first used, so that `import samewho` and `--help` cost next to nothing.
_HOMES = {
    **dict.fromkeys(("Corpus", "open", "resolve"), "samewho.corpus.corpus"),
    "link": "samewho.corpus.linking",
    "match": "samewho.corpus.matching",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'samewho' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted(__all__)


provide("html", lambda: import_module("samewho.export.html.notebook").notebook_html)
provide("resolved", lambda: import_module("samewho.export.resolved").resolved_slice)
provide("chunks", lambda: import_module("samewho.export.resolved").chunks)
