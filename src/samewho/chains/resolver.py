"""A parse in, its mentions and chains out."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from samewho.chains import linking, spans
from samewho.chains.inner import inner_names
from samewho.chains.mentions import Mentions
from samewho.chains.merging import Linked
from samewho.chains.models import ChainModel
from samewho.chains.named import NamedChains, name_within
from samewho.chains.schemes import Scheme
from samewho.chains.speakers import speech_of
from samewho.core import Mention, Span
from samewho.core.memory import LONG_DOCUMENT, release_memory
from samewho.core.speech import Speech
from samewho.core.summary import Chain
from samewho.language.candidates import Candidate, find_candidates
from samewho.language.given import given_candidates
from samewho.language.parse import Parse
from samewho.language.proper_names import ProperName


@dataclass(frozen=True, slots=True)
class Resolved:
    """Every mention, by start and then longest first, and the chains that have a name."""

    mentions: list[Mention]
    chains: list[Chain]
    speech: Sequence[Speech] = ()


def resolve_chains(
    parse: Parse,
    model: ChainModel,
    *,
    link: Callable[[Mentions], Linked] | None = None,
    given: Sequence[Mention] | None = None,
    once: bool = False,
) -> Resolved:
    """With `given`, those are the mentions. `link` takes the place of the model's own way of linking them.

    With `once`, the parse will not be resolved again, and gives up what these mentions do not need.
    """
    candidates, origins = find_candidates(parse), list[int]()
    if given is not None:
        candidates, origins = given_candidates(parse, candidates, given)
    if not candidates:
        return Resolved([replace(mention, chain=n) for n, mention in enumerate(given or ())], [])
    if once and parse.pointers:
        parse.pointers.forget_all_but(np.array([candidate.anchor(parse) for candidate in candidates]))
    scheme = Scheme.MAIN if given is None else Scheme.GIVEN
    mentions = Mentions(parse, candidates, scheme, use_vectors=parse.pipeline == model.pipeline)
    if given is None:
        mentions = mentions.take(linking.detect(mentions, model.detector))
        if not len(mentions):
            return Resolved([], [], speech_of(parse, mentions.quotes, {}))
    if link is None:
        linked = linking.link(mentions, model.ranker, model.pooling)
    else:
        linked = linking.link_likely(mentions, model.detector, link) if given is None else link(mentions)
    if given is None:
        which = spans.worth_reporting(mentions, linked.chains)
        edges = spans.choose_edges(mentions, which, model.edges)
        if once and len(parse) > LONG_DOCUMENT:
            parse.pointers = parse.vectors = None
            mentions.drop_features()
            release_memory()
        return _report(mentions, linked, spans.settle(mentions, linked.chains, which, *edges), {})
    own = {n: given[origin] for n, origin in enumerate(origins)}
    resolved = _report(mentions, linked, {n: (c.start, c.end) for n, c in enumerate(candidates)}, own)
    # A span that holds no token is still the user's mention.
    blank = [given[origin] for origin in sorted(set(range(len(given))) - set(origins))]
    resolved.mentions.extend(replace(mention, chain=len(origins) + n) for n, mention in enumerate(blank))
    return resolved


def _report(mentions: Mentions, linked: Linked, settled: Mapping[int, Span], given: Mapping[int, Mention]) -> Resolved:
    parse = mentions.parse
    named, found, reported = NamedChains(mentions, settled), [], []
    names: dict[ProperName, Chain] = {}
    of_candidate: dict[Candidate, Mention] = {}
    for number, group in enumerate(_by_chain(settled, linked.chains)):
        offsets = {n: (given[n].start, given[n].end) if given else _offsets(mentions, n, settled[n]) for n in group}
        chain = named.chain(number, min(offsets.values())[0], group)
        found += [chain] if chain else []
        types = [mentions.traits[n].type for n in group]
        kind = chain.type if chain else max(filter(None, types), key=types.count, default=None)
        for n in group:
            candidate = mentions.candidates[n]
            name, (start, end) = name_within(parse, candidate, settled[n]), offsets[n]
            antecedent, chance = linked.links.get(n, (-1, None))
            mention = Mention(
                start=start,
                end=end,
                kind="nominal" if candidate.name and not name else candidate.kind,
                type=(given[n].type if given else None) or kind,
                name_span=(max(start, parse.starts[name.start]), min(end, parse.ends[name.end - 1])) if name else None,
                chain=number,
                antecedent=offsets.get(antecedent),
                chance=chance if antecedent in offsets else None,
            )
            reported.append(mention)
            of_candidate[candidate] = mention
            if name and chain:
                names[name] = chain
    if not given:
        inner = {(parse.starts[each[0]], parse.ends[each[1] - 1]): each for each in inner_names(parse, names)}
        for mention in reported:
            inner.pop((mention.start, mention.end), None)
        for number, (span, (first, last, like)) in enumerate(inner.items(), reported[-1].chain + 1 if reported else 0):
            start, end = span
            reported.append(Mention(start=start, end=end, kind="name", type=like.type, name_span=span, chain=number))
            own, at = {parse.text(first, last): 1}, (parse.sentences[first],)
            found.append(Chain(number=number, start=start, names=own, type=like.type, team=like.team, sentences=at))
    reported.sort(key=lambda mention: (mention.start, -mention.end))
    return Resolved(reported, found, speech_of(parse, mentions.quotes, of_candidate))


def _by_chain(which: Iterable[int], chains: Sequence[int]) -> Iterator[list[int]]:
    """The mentions of each chain, with the chains in the order in which they begin."""
    firsts: dict[int, int] = {}
    ordered = sorted(which, key=lambda n: firsts.setdefault(chains[n], len(firsts)))
    return (list(group) for _, group in groupby(ordered, chains.__getitem__))


def _offsets(mentions: Mentions, n: int, span: Span) -> Span:
    end, enclitic = mentions.parse.ends[span[1] - 1], mentions.candidates[n].enclitic
    return end - enclitic if enclitic else mentions.parse.starts[span[0]], end
