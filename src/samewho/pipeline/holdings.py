"""Lays the mentions that decisions hold over what the model found in one document."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from samewho.core import Document
from samewho.core.summary import Summary
from samewho.entities.summaries import fullest
from samewho.lexicon.terms import searchable
from samewho.pipeline.alignment import overlap
from samewho.store import Store
from samewho.store.holdings import Holding
from samewho.store.packing import MentionRow, pack_summary, unpack_summary

# Two models mean the same mention if their spans have this much in common.
MOST_OF_A_SPAN = 0.5
# And if they start within this many characters of one another, which is more than a name's titles take.
_NEAR = 200

_Key = tuple[int, int, bool]


def lay_holdings(store: Store, number: int) -> list[int]:
    """Starts from the model's mentions, so it serves an undo too. Returns the summaries that may have changed."""
    document, found, holdings = store.documents.bare(number), store.mentions.found(number), store.holdings.of(number)
    rows = _placed(found, holdings)
    store.mentions.show(number, rows)
    before, after = _by_summary(found), _by_summary(rows)
    remainders = {
        summary: data
        if before[summary] == after[summary]
        else pack_summary(_remainder(unpack_summary(data), document.text, before[summary], after[summary]))
        for summary, data in store.holdings.found_summaries(number).items()
    }
    changed = store.holdings.leave(remainders)
    for holding in holdings:
        own = _summary(document, holding, after[holding.summary])
        chain = None if holding.nobody or not own.chains else own.chains[0]
        store.holdings.summarised(holding.summary, own.start, own.name, pack_summary(own), chain)
        changed.append(holding.summary)
    store.entities.mark(changed)
    return changed


def _by_summary(rows: Sequence[MentionRow]) -> dict[int | None, list[MentionRow]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.summary].append(row)
    return grouped


def _key(row: MentionRow) -> _Key:
    """A dropped subject has the span of its verb, which may be a mention's too."""
    return row.start, row.end, row.kind == "zero"


def _placed(found: Sequence[MentionRow], holdings: Sequence[Holding]) -> list[MentionRow]:
    if not holdings:
        return list(found)
    rows = {_key(row): row for row in found}
    named_exactly = {_key(held) for holding in holdings for held in holding.mentions}
    others = sorted((row for row in found if _key(row) not in named_exactly), key=_key)
    chains = count(max((row.chain for row in found), default=-1) + 1)
    for holding in holdings:
        taken = {}
        for held in holding.mentions:
            row = rows.get(_key(held)) or _counterpart(held, others, exactly=holding.scope == "marked") or held
            if held.name_span and not row.name_span:
                row = row._replace(kind="name", name_start=held.name_start, name_end=held.name_end)
            taken[_key(row)] = row
        if holding.scope == "chain":
            taken |= {_key(row): row for row in _followers(rows, taken)}
        chain = next(chains)
        for key, row in taken.items():
            chain = next(chains) if holding.nobody else chain
            rows[key] = MentionRow(*row[:6], chain=chain, summary=holding.summary)
    return sorted(rows.values(), key=lambda row: (row.start, -row.end))


def _counterpart(held: MentionRow, others: Sequence[MentionRow], *, exactly: bool) -> MentionRow | None:
    """The same mention, as another model has cut it. A name that a person marked must have `exactly` its words."""

    def likeness(row: MentionRow) -> float:
        if held.name_span and row.name_span:
            return overlap(held.name_span, row.name_span)
        if held.kind != row.kind:
            return 0.0
        # "The minister" and "the minister of health".
        opens_alike = MOST_OF_A_SPAN if held.kind == "nominal" and held.start == row.start else 0.0
        return max(overlap((held.start, held.end), (row.start, row.end)), opens_alike)

    low, high = (bisect_left(others, held.start + side, key=lambda row: row.start) for side in (-_NEAR, _NEAR))
    best = max(others[low:high], key=likeness, default=None)
    return best if best and likeness(best) >= (1.0 if exactly else MOST_OF_A_SPAN) else None


def _followers(rows: dict[_Key, MentionRow], taken: dict[_Key, MentionRow]) -> Iterator[MentionRow]:
    """The rest of each chain whose names were all taken, such as a pronoun that only a later model has found."""
    emptied = {rows[key].chain for key in taken if key in rows and rows[key].name_span}
    emptied -= {row.chain for key, row in rows.items() if row.name_span and key not in taken}
    return (row for key, row in rows.items() if row.chain in emptied and key not in taken)


def _words(text: str, start: int, end: int) -> str:
    return " ".join(text[start:end].split())


def _names(text: str, rows: Sequence[MentionRow]) -> Counter[str]:
    return Counter(_words(text, *row.name_span) for row in rows if row.name_span)


def _called(text: str, rows: Sequence[MentionRow], names: dict[str, int], person: bool) -> str:
    """Without a name, mentions go by their first description, or else by their first pronoun."""
    if names:
        return fullest(names, person)
    first = min(rows, key=lambda row: row.kind != "nominal", default=None)
    return (first and _words(text, first.start, first.end)) or "…"


def _summary(document: Document, holding: Holding, rows: Sequence[MentionRow]) -> Summary:
    names = dict(_names(document.text, rows))
    return Summary(
        document=document.id,
        start=rows[0].start if rows else 0,
        lang=document.lang or "en",
        chains=tuple(dict.fromkeys(row.chain for row in rows)),
        name=_called(document.text, rows, names, holding.type == "PER"),
        names=names,
        type=holding.type,
        mention_count=len(rows),
    )


def _remainder(summary: Summary, text: str, before: Sequence[MentionRow], left: Sequence[MentionRow]) -> Summary:
    """What a summary says once some of its mentions have gone. Its spellings are tidier than the text's own."""
    gone = set(before) - set(left)
    kept = {searchable(name) for name in _names(text, left)}
    lost = {searchable(name): uses for name, uses in _names(text, list(gone)).items()}
    names = {
        name: max(uses - lost.get(searchable(name), 0), 1)
        for name, uses in summary.names.items()
        if kept and (searchable(name) in kept or searchable(name) not in lost)
    }
    phrases = "\n".join(_words(text, row.start, row.end) for row in gone).casefold()
    same_name = summary.name in names
    return replace(
        summary,
        name=summary.name if same_name else _called(text, left, names, summary.type == "PER"),
        names=names,
        mention_count=len(left),
        descriptions=tuple(phrase for phrase in summary.descriptions if phrase.casefold() not in phrases),
        link=summary.link if same_name else None,
        addresses=summary.addresses if same_name else (),
    )
