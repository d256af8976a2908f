"""Messages and decisions in a page's words: without the ids, commands and ISO times that suit a terminal."""

import re
from typing import NamedTuple

from samewho.core import Entity
from samewho.core.decisions import Decision
from samewho.export.html import TYPE_NAMES
from samewho.query import decisions, entities
from samewho.store import Store
from samewho.web.charts import in_words

_ID_IN_BRACKETS = re.compile(r" \[(e[a-z0-9]{8,})\]")
_TIME = re.compile(r"(\d{4}-\d\d-\d\d)T(\d\d:\d\d):\d\dZ")
# The last clause of a message is its remedy.
_TERMINAL_REMEDY = re.compile(r";[^;]*(?:`samewho | --\w|DOC:|\bids?\b)[^;]*\Z")
_LONGEST_TITLE = 40


class Account(NamedTuple):
    """A decision in words, and the entities that hold its mentions now."""

    decision: Decision
    words: str
    entities: list[Entity]


def times_in_words(text: str) -> str:
    return _TIME.sub(lambda time: f"{in_words(time[1])} at {time[2]} UTC", text)


def _sentence(text: str) -> str:
    capital = text.partition(" ")[0].isalpha()
    return (text[0].upper() + text[1:] if capital else text) + "." * (not text.endswith("."))


def message(text: str, *, for_terminal: bool = False) -> str:
    """An error's. A remedy that needs a terminal stays only if no page can put the matter right."""
    text = text if for_terminal else _TERMINAL_REMEDY.sub("", text)
    return _sentence(times_in_words(_ID_IN_BRACKETS.sub("", text)))


def capital(reason: str) -> str:
    """Our own name keeps its small letter."""
    return reason if reason.startswith("samewho") else reason[:1].upper() + reason[1:]


def percent(share: float) -> str:
    """Rounded down, so that only certainty is 100%."""
    return f"{int(round(share * 100, 6))}%"


def _whereabouts(subject: decisions.Subject | None) -> str:
    if subject is None:
        return ""
    title = subject.title if len(subject.title) <= _LONGEST_TITLE else subject.title[:_LONGEST_TITLE].rstrip() + "…"
    more = f" and {subject.document_count - 1:,} more" if subject.document_count > 1 else ""
    return f" (in “{title}”{more})"


def account(store: Store, decision: Decision) -> Account:
    """Where it is about several entities, which may be namesakes, their documents tell them apart."""
    several = len(_ID_IN_BRACKETS.findall(decision.description)) > 1
    subjects = decisions.subjects(store, decision.number) if several else {}
    words = _ID_IN_BRACKETS.sub(lambda id: _whereabouts(subjects.get(id[1])), decision.description)
    if decision.type and words.endswith(decision.type):
        words = f"{words.removesuffix(decision.type)}“{TYPE_NAMES[decision.type]}”"
    return Account(decision, _sentence(words), entities.of_decision(store, decision.number))
