"""Takes what came only from removed documents out of decisions, pairs of names and the list of skipped input."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import PurePath

from samewho.core.decisions import MOVED, Decision
from samewho.lexicon.terms import searchable, terms, terms_of_words
from samewho.pipeline.naming import name_entities
from samewho.pipeline.stage import Stage
from samewho.store import Store
from samewho.store.packing import unpack_summary

REMOVED = "[removed]"
# How a description names an entity: after the words that lead to it, and before its id.
_TITLE = re.compile(
    r"(^(?:merge|rename|retype|mark|keep|(?:split|confirm) \d+ documents? (?:from|in)|confirm|dismiss"
    r"|assign .*?[)\]] to) "
    r"|(?<=\]) (?:and|apart from) )(.*?)( \[e[a-z2-7]{8}\])",
    re.DOTALL,
)
_ASSIGNED = re.compile(r"^assign .*\)(?= to )", re.DOTALL)
_END_OF_HOLDER = re.compile(r"/|, |\Z")
_WORD = re.compile(r"\w+")


class Forgetting:
    """Made while the documents are still there, and applied once they have gone."""

    def __init__(self, store: Store, ids: Sequence[str]) -> None:
        self._store, self._ids = store, set(ids)
        self._sources = set(map(store.documents.source_of, ids))
        self._touched = {number for id in ids for number in store.decisions.made_about(id)}
        decisions = store.decisions.all()
        written = {term for d in decisions for text in (d.note, d.name) for term in terms(text or "")}
        self._names: set[str] = set()
        # The terms that the documents share with notes and given names, and those of them that they write as names.
        self._terms: set[str] = set()
        self._name_terms: set[str] = set()
        for id in ids if decisions or store.names.alias_pairs() or store.names.learned_pairs() else ():
            number = store.documents.number_of(id)
            for data in store.holdings.found_summaries(number).values():
                self._names.update(unpack_summary(data).names)
            self._names.update(store.decisions.names_in(id))
            words = set(_WORD.findall(store.documents.bare(number).text)) if written else set()
            self._terms |= written.intersection(terms_of_words(words))
            self._name_terms |= written.intersection(terms_of_words(word for word in words if not word.islower()))
        self._name_terms |= written.intersection(terms_of_words(self._names))

    def apply(self, stage: Stage) -> None:
        store = self._store
        self._forget_given_names(stage)
        decisions = store.decisions.all()
        known = {searchable(name) for name in (*store.decisions.names_in(None), *(d.name or "" for d in decisions))}
        titles = {title[2] for decision in decisions for title in _TITLE.finditer(decision.description)}
        gone = {name for name in {*self._names, *titles} if searchable(name) not in known}
        gone = {name for name in gone if not store.entities.any_called(searchable(name))}
        secrets, lost_terms = self._secrets(gone), self._unknown({*self._terms, *terms_of_words(gone)})
        for decision in decisions:
            description = _TITLE.sub(lambda t: t[1] + (REMOVED if t[2] in gone else t[2]) + t[3], decision.description)
            note = decision.note and _without_terms(lost_terms, _without(secrets, decision.note))
            store.decisions.reword(decision.number, description, note, decision.name)
        self._forget_pairs({searchable(name) for name in gone & self._names}, stage)
        self._forget_skipped()

    def _forget_skipped(self) -> None:
        """What was noted of a removed document, of its pages and attachments, and of a file with no document left."""
        documents = self._store.documents
        skipped = documents.skipped()
        holders = {holder for source in self._sources for holder in _holders(source)}
        emptied = {file for file in holders & {each.file for each in skipped.values()} if not documents.read_from(file)}
        gone = emptied | {source for source in self._sources if not documents.has_source(source)}
        quoted = set(map(repr, self._ids))
        documents.forget_skipped(
            number
            for number, each in skipped.items()
            if not gone.isdisjoint(_holders(each.origin))
            or not self._ids.isdisjoint([each.source] if each.file else _holders(each.origin))
            or each.source.rpartition(", id ")[2] in quoted
        )

    def _unknown(self, some: set[str]) -> set[str]:
        """Those of these terms that no document has now."""
        return some - self._store.clusters.known_terms(some)

    def _forget_given_names(self, stage: Stage) -> None:
        """The rest of a given name stays in force: it may be a pseudonym, and the entity's own name a secret."""
        decisions, lost_terms = self._store.decisions, self._unknown(self._name_terms)
        renamed: list[int] = []
        for decision in map(self._emptied, decisions.all()):
            description, name = decision.description, decision.name and _without_terms(lost_terms, decision.name)
            if name and decision.name and name != decision.name:
                description = description.removesuffix(decision.name) + name
                renamed += decisions.earlier_ids(decision.number)
            decisions.reword(decision.number, description, decision.note, name)
        if renamed:
            name_entities(stage, (), renamed)
            self._store.settle()

    def _forget_pairs(self, gone: set[str], stage: Stage) -> None:
        names = self._store.names
        aliases = [pair for pair in names.alias_pairs() if not gone.isdisjoint(map(searchable, pair))]
        names.drop_alias_pairs(aliases)
        names.put_learned_pairs([row for row in names.learned_pairs() if gone.isdisjoint(map(searchable, row[:2]))])
        if aliases:
            stage.progress.note("the aliases of names that only the removed documents had are withdrawn too")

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
        """These names, the documents' ids, and the names of the files that have no document left. The longest first."""
        files = {PurePath(source).name for source in self._sources if not self._store.documents.read_from(source)}
        # A bare number in a note is seldom a row's id.
        ids = {id for id in self._ids | files if not id.isdecimal() and len(id) > 2}
        return sorted({*names, *ids}, key=len, reverse=True)


def _holders(place: str) -> list[str]:
    """A place, and all that holds it: "a.zip", "a.zip/b.pdf" and "a.zip/b.pdf, page 2"."""
    return [place[: end.start()] for end in _END_OF_HOLDER.finditer(place)]


def _without(secrets: Iterable[str], note: str) -> str:
    folded = note.lower()
    held = [re.escape(secret) for secret in secrets if secret.lower() in folded and secret != REMOVED]
    return re.sub(rf"(?<!\w)(?:{'|'.join(held)})(?!\w)", REMOVED, note, flags=re.IGNORECASE) if held else note


def _without_terms(lost: set[str], text: str) -> str:
    def kept(word: re.Match[str]) -> str:
        return word[0] if lost.isdisjoint(terms(word[0])) else REMOVED

    return REMOVED.join(_WORD.sub(kept, part) for part in text.split(REMOVED))
