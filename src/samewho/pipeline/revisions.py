"""When a document is edited or analysed again, ids and decisions pass to the mentions in the same words of its text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from samewho.core import Span
from samewho.core.decisions import BINDING, SOURCE
from samewho.pipeline.alignment import Alignment, overlap
from samewho.pipeline.holdings import MOST_OF_A_SPAN, lay_holdings
from samewho.store import Store
from samewho.store.decisions import Attachment
from samewho.store.packing import MentionRow, unpack_summary
from samewho.store.versions import Revision

_WORD = re.compile(r"\w+")


class Revised(NamedTuple):
    # The summaries whose entities need naming, besides those of the pending names.
    touched: set[int]
    # For the id of an entity whose names a new summary has taken in with others, that summary.
    absorbed: dict[str, int]


def apply_revisions(store: Store) -> Revised:
    touched: set[int] = set()
    absorbed: dict[str, int] = {}
    for revision in store.versions.apply_revisions():
        alignment = Alignment(revision.old.text, revision.new.text)
        votes = _votes(revision, alignment)
        heirs: dict[int, list[int]] = defaultdict(list)
        for new, olds in votes.items():
            heirs[olds.most_common(1)[0][0]].append(new)
        store.entities.carry(_ids(revision, heirs))
        for holding in store.holdings.of(revision.number):
            store.holdings.move(holding.summary, _moved(holding.mentions, alignment))
        anchors: dict[int, list[Attachment]] = defaultdict(list)
        for anchor in store.decisions.anchored_in(revision.id):
            anchors[anchor.summary].append(anchor)
        absorbers = {old: new for new, olds in votes.items() for old in olds}
        for old in sorted((absorbers.keys() & revision.entities.keys()) - heirs.keys()):
            absorbed[revision.entities[old]] = absorbers[old]
        for old in sorted(anchors.keys() & revision.old.summaries.keys()):
            successors = heirs.get(old, [])
            if not successors and old in absorbers and _one_entity(revision, votes[absorbers[old]]):
                successors = [absorbers[old]]
            if not successors:
                successors = _kept(store, revision, alignment, anchors[old], absorbed=old in absorbers)
            for anchor in anchors[old]:
                store.decisions.move(anchor, successors)
            if not successors:
                # What it was bound to may now stand otherwise.
                touched.update(n for anchor in anchors[old] for n in store.decisions.earlier_ids(anchor.decision))
        if store.holdings.of(revision.number):
            touched.update(lay_holdings(store, revision.number))
    return Revised(touched, absorbed)


def _word_starts(text: str, span: Span) -> Iterator[int]:
    return (word.start() for word in _WORD.finditer(text, *span))


def _votes(revision: Revision, alignment: Alignment) -> dict[int, Counter[int]]:
    """For each new summary, how many of its names were in each old one. Another model may cut a name otherwise."""
    text = revision.new.text
    names_at: dict[int, list[tuple[Span, int]]] = defaultdict(list)
    for row in revision.new.mentions:
        if row.name_span and row.summary:
            for start in _word_starts(text, row.name_span):
                names_at[start].append((row.name_span, row.summary))
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for row in revision.old.mentions:
        if row.name_span and row.summary and (span := alignment.of(row.name_span)):
            near = ((overlap(span, name), new) for start in _word_starts(text, span) for name, new in names_at[start])
            share, new = max(near, default=(0.0, 0))
            # "Biden" may have become "Hunter Biden", but "Leeds" has not become "Bank of Leeds".
            same_type = share and revision.new.summaries[new].type == revision.old.summaries[row.summary].type
            if share >= MOST_OF_A_SPAN or same_type:
                votes[new][row.summary] += 1
    return votes


def _ids(revision: Revision, heirs: dict[int, list[int]]) -> dict[int, str]:
    """An id binds nothing, so unlike a decision it can pass by name: a rewritten story keeps its entities' ids."""
    ids = {new: entity for old, entity in revision.entities.items() for new in heirs.get(old, ())}
    orphans = [old for old in revision.old.summaries if old in revision.entities and old not in heirs]
    bearers: dict[str, list[int]] = defaultdict(list)
    for new, summary in revision.new.summaries.items() if orphans else ():
        for name in {summary.key, *unpack_summary(summary.data).names}:
            bearers[name].append(new)
    for old in orphans:
        summary = revision.old.summaries[old]
        if free := [new for new in bearers[summary.spelling] or bearers[summary.key] if new not in ids]:
            ids[free[0]] = revision.entities[old]
    return ids


def _one_entity(revision: Revision, olds: Iterable[int]) -> bool:
    return len({revision.entities.get(old) for old in olds}) == 1


def _moved(rows: Iterable[MentionRow], alignment: Alignment) -> list[MentionRow]:
    """Those that are still in the text. Of a phrase that was edited, the name may be."""
    moved = []
    for row in rows:
        name = row.name_span
        if span := alignment.of((row.start, row.end)):
            name = name and (name[0] + span[0] - row.start, name[1] + span[0] - row.start)
        else:
            span = name = name and alignment.of(name)
        if span:
            moved.append(MentionRow(*span, row.kind, row.type, *(name or (None, None))))
    return moved


def _kept(
    store: Store, revision: Revision, alignment: Alignment, anchors: Sequence[Attachment], *, absorbed: bool
) -> list[int]:
    """Keeps an old summary whose words are still there, if a decision would fail without it.

    That is so if the model now takes it for someone else, or misses it and the decision has no other on that side.
    """

    def needs_it(anchor: Attachment) -> bool:
        if absorbed and anchor.kind in BINDING:
            return True
        needless = anchor.kind == "reject" or (anchor.kind == "assign" and anchor.side == SOURCE)
        return not needless and store.decisions.is_last_of_side(anchor)

    old = anchors[0].summary
    needing = [anchor for anchor in anchors if anchor.in_force and needs_it(anchor)]
    rows = _moved((row for row in revision.old.mentions if row.summary == old), alignment) if needing else []
    if not any(row.name_span for row in rows):
        return []
    # The earliest that binds it is the last of them that can be undone.
    decision = min(needing, key=lambda anchor: anchor.kind not in BINDING).decision
    type = unpack_summary(revision.old.summaries[old].data).type
    kept = store.holdings.add(decision, revision.number, "kept", type, rows)
    if old in revision.entities:
        store.entities.carry({kept: revision.entities[old]})
    return [kept]
