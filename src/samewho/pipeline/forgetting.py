"""Takes out of the decisions what came only from documents that are being removed."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from samewho.core.decisions import MOVED, Decision
from samewho.lexicon.terms import searchable, terms
from samewho.store import Store
from samewho.store.packing import unpack_summary

REMOVED = "[removed]"
# How a description names an entity: after the words that lead to it, and before its id.
_TITLE = re.compile(
    r"(^(?:merge|rename|retype|mark|keep|(?:split|confirm) \d+ documents? (?:from|in)|assign .*?[)\]] to) "
    r"|(?<=\]) (?:and|apart from) )(.*?)( \[e[a-z2-7]{8}\])",
    re.DOTALL,
)
_ASSIGNED = re.compile(r"^assign .*\)(?= to )", re.DOTALL)
_WORD = re.compile(r"\w+")


class Forgetting:
    """Made while the documents are still there, and applied once they have gone."""

    def __init__(self, store: Store, ids: Sequence[str]) -> None:
        self._store, self._ids = store, set(ids)
        self._touched = {number for id in ids for number in store.decisions.made_about(id)}
        self._names: set[str] = set()
        for id in ids if store.decisions.next_number() > 1 else ():
            for data in store.holdings.found_summaries(store.documents.number_of(id)).values():
                self._names.update(unpack_summary(data).names)
            self._names.update(store.decisions.names_in(id))

    def apply(self) -> None:
        store = self._store
        decisions = [self._emptied(decision) for decision in store.decisions.all()]
        known = {searchable(name) for name in (*store.decisions.names_in(None), *(d.name or "" for d in decisions))}
        titles = {title[2] for decision in decisions for title in _TITLE.finditer(decision.description)}
        gone = {name for name in {*self._names, *titles} if searchable(name) not in known}
        gone = {name for name in gone if not store.entities.any_called(searchable(name))}
        secrets = self._secrets(gone)
        for decision in decisions:
            description = _TITLE.sub(lambda t: t[1] + (REMOVED if t[2] in gone else t[2]) + t[3], decision.description)
            store.decisions.reword(decision.number, description, _without(secrets, decision.note), decision.name)

    def _emptied(self, decision: Decision) -> Decision:
        """If all that it was about has gone, so do its note and the name that it gave, which may quote the text."""
        if decision.number not in self._touched:
            return decision
        store = self._store
        if decision.kind == "assign" and not store.decisions.has_anchors(decision.number, MOVED):
            return replace(decision, description=_ASSIGNED.sub(f"assign {REMOVED}", decision.description), note=None)
        if store.decisions.has_anchors(decision.number):
            return decision
        description = decision.description
        if decision.name:
            description = description.removesuffix(decision.name) + REMOVED
        return replace(decision, description=description, note=None, name=decision.name and REMOVED)

    def _secrets(self, names: Collection[str]) -> list[str]:
        """The documents' ids, these names, and those words of them that no other document has. The longest first."""
        words = {word for name in names for word in _WORD.findall(name) if terms(word)}
        kept = self._store.clusters.known_terms(term for word in words for term in terms(word))
        secrets = {*names, *(word for word in words if kept.isdisjoint(terms(word)))}
        # A bare number in a note is seldom a row's id.
        return sorted(secrets | {id for id in self._ids if not id.isdecimal() and len(id) > 2}, key=len, reverse=True)


def _without(secrets: Iterable[str], note: str | None) -> str | None:
    if not note:
        return note
    folded = note.lower()
    held = [re.escape(secret) for secret in secrets if secret.lower() in folded and secret != REMOVED]
    return re.sub(rf"(?<!\w)(?:{'|'.join(held)})(?!\w)", REMOVED, note, flags=re.IGNORECASE) if held else note
