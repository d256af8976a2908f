"""HTML that the explorer, the notebook and the report share. Templates escape all that they are given."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from samewho.export.highlight import passages, title_of
from samewho.export.html.marks import marked, threads
from samewho.export.wording import counted

TYPE_NAMES = {"PER": "Person", "ORG": "Organisation", "LOC": "Place", "MISC": "Other"}
_KB_PAGES = {
    r"(Q\d+)": "https://www.wikidata.org/wiki/{}",
    r"geonames:(\d+)": "https://www.geonames.org/{}",
    r"dbpedia:([^\s?#]+)": "https://dbpedia.org/resource/{}",
    r"yago:([^\s?#]+)": "https://yago-knowledge.org/resource/{}",
}


def kb_page(kb_id: str) -> str | None:
    """Only the addresses of known knowledge bases are links. Any other id stays text."""
    matches = ((re.fullmatch(pattern, kb_id), page) for pattern, page in _KB_PAGES.items())
    return next((page.format(match[1]) for match, page in matches if match), None)


@cache
def style(name: str) -> str:
    return (files(__name__) / "styles" / f"{name}.css").read_text(encoding="utf-8")


def pointing(numbers: Iterable[int]) -> str:
    """Rules that light the thread under the pointer, where no script runs."""
    selectors = ",".join(f'.samewho:has([data-thread="{n}"]:hover) [data-thread="{n}"]' for n in numbers)
    return selectors and selectors + "{--lit:1}"


def opening(numbers: Iterable[int]) -> str:
    """Rules that light the thread by which a document of the report was reached."""
    return ",".join(f'[data-opens="{n}"]:target~.reader [data-thread="{n}"]' for n in numbers) + "{--lit:1}"


@cache
def environment(*packages: str) -> Environment:
    """The shared templates, and those of these packages."""
    found = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in (*packages, __name__)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    found.filters.update(counted=counted, number="{:,}".format, type_name=TYPE_NAMES.get, kb_page=kb_page)
    found.globals.update(
        marked=marked,
        threads=threads,
        passages=passages,
        title_of=title_of,
        style=style,
        pointing=pointing,
        opening=opening,
    )
    return found
