"""Chains as brackets around tokens: CorefUD's CoNLL-U, and CoNLL-2012."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, dropwhile
from urllib.parse import quote

from samewho.core import Document, Entity
from samewho.core.labelled import OwnTokens
from samewho.export import own_tokens
from samewho.export.highlight import printable
from samewho.export.sentences import Sentence, TokenMention

Parsed = Iterable[tuple[Document, list[Sentence] | OwnTokens]]

_ENTITY_TYPES = {"PER": "person", "ORG": "organization", "LOC": "place", "MISC": "other"}
_WORD_ROW = re.compile(r"\d+(?:\.\d+)?\t")
_HEADER = re.compile(r"#\s*(?:newdoc\b|global\.Entity|kb e)")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n|\r\r")


def _nested(mentions: Iterable[TokenMention]) -> list[TokenMention]:
    """Scorers refuse a span that is in two chains, and brackets cannot tell apart two of one chain that cross."""
    kept: dict[tuple[int, int], TokenMention] = {}
    open_ends: defaultdict[int, list[int]] = defaultdict(list)
    for placed in sorted(mentions, key=lambda each: (each.first, -each.last)):
        ends = open_ends[placed.mention.chain] = [end for end in open_ends[placed.mention.chain] if end >= placed.first]
        if placed[1:3] not in kept and all(placed.last <= end for end in ends):
            kept[placed.first, placed.last] = placed
            ends.append(placed.last)
    return list(kept.values())


def _brackets(
    mentions: Sequence[TokenMention], opening: Callable[[TokenMention], str], closing: Callable[[TokenMention], str]
) -> dict[int, list[str]]:
    """The brackets on each token, properly nested."""
    before: defaultdict[int, list[str]] = defaultdict(list)
    alone: defaultdict[int, list[str]] = defaultdict(list)
    after: defaultdict[int, list[str]] = defaultdict(list)
    for placed in _nested(mentions):
        if placed.first == placed.last:
            alone[placed.first].append(f"({opening(placed)})")
        else:
            before[placed.first].append(f"({opening(placed)}")
            after[placed.last].insert(0, f"{closing(placed)})")
    # Where one mention ends on the token that begins another, it must close first.
    return {
        n: [*after[n], *before[n], *alone[n]] if before[n] else [*alone[n], *after[n]]
        for n in {*before, *alone, *after}
    }


def _plain_id(id: str) -> str:
    """An id that can be a column, and be neither two of them nor a comment."""
    return re.sub(r"[\s\x00-\x1f#%]", lambda found: quote(found.group()), id)


def conllu(documents: Parsed, entities: Callable[[Document], Iterable[Entity]] = lambda _: ()) -> Iterator[str]:
    """CorefUD wants an id to stay within its document, so it names a chain. The corpus-wide id is an attribute."""
    numbers = count(1)
    for serial, (document, sentences) in enumerate(documents, 1):
        if not sentences:
            continue
        yield f"# newdoc id = {printable(document.id)}\n# global.Entity = eid-etype-head-other\n"
        for linked in (entity for entity in entities(document) if entity.kb_id):
            yield printable(f"# kb {linked.id} = {linked.kb_id} {linked.description or ''}").rstrip() + "\n"
        labels, end = _chain_labels(document, numbers), 0
        if isinstance(sentences, OwnTokens):
            yield from _own_conllu_lines(document, sentences, labels)
            continue
        for number, sentence in enumerate(sentences, 1):
            if number == 1 or _PARAGRAPH_BREAK.search(document.text, end, sentence.tokens[0].start):
                yield "# newpar\n"
            yield f"# sent_id = d{serial}-s{number}\n" + "".join(_conllu_lines(document.text, sentence, labels))
            end = sentence.tokens[-1].end


def _chain_labels(document: Document, numbers: Iterator[int]) -> dict[int, tuple[str, str]]:
    """Each chain's id, and the type that most of its mentions have."""
    types: dict[int, Counter[str]] = {}
    for mention in document.mentions:
        types.setdefault(mention.chain, Counter()).update([_ENTITY_TYPES[mention.type]] if mention.type else [])
    return {
        chain: (f"e{next(numbers)}", max(found, key=found.__getitem__, default="")) for chain, found in types.items()
    }


def _conllu_lines(text: str, sentence: Sentence, labels: dict[int, tuple[str, str]]) -> Iterator[str]:
    def opening(placed: TokenMention) -> str:
        head = 1 if placed.mention.kind == "zero" else placed.head - placed.first + 1
        # An empty node inside a mention is one of its words.
        head += sum(len(zeros.get(n, ())) for n in range(placed.first + 1, placed.head + 1) if head > 1)
        entity = [f"entity:{placed.mention.entity}"] if placed.mention.entity else []
        return "-".join([*labels[placed.mention.chain], str(head), *entity])

    tokens = sentence.tokens
    zeros: dict[int, list[TokenMention]] = {}
    for placed in sentence.mentions:
        if placed.mention.kind == "zero":
            zeros.setdefault(placed.head, []).append(placed)
    written = [placed for placed in sentence.mentions if placed.mention.kind != "zero"]
    brackets = _brackets(written, opening, lambda placed: labels[placed.mention.chain][0])
    joined = [bool(text[token.end : token.end + 1].strip()) for token in tokens]
    words = (text[token.start : token.end] + " " * (not tight) for token, tight in zip(tokens, joined, strict=True))
    yield f"# text = {''.join(words).rstrip()}\n"
    for n, (token, (parent, relation)) in enumerate(zip(tokens, sentence.tree(), strict=True)):
        for place, zero in enumerate(zeros.get(n, ()), 1):
            yield f"{n}.{place}\t_\t_\tPRON\t_\t_\t_\t_\t{n + 1}:nsubj\tEntity=({opening(zero)})\n"
        misc = ["Entity=" + "".join(brackets[n])] if n in brackets else []
        misc += ["SpaceAfter=No"] * joined[n] + [f"TokenRange={token.start}:{token.end}"]
        word, syntax = text[token.start : token.end], f"{parent}\t{relation}\t{parent}:{relation}"
        yield f"{n + 1}\t{word}\t_\t{token.pos or 'X'}\t_\t_\t{syntax}\t{'|'.join(misc)}\n"
    yield "\n"


def _own_conllu_lines(document: Document, own: OwnTokens, labels: dict[int, tuple[str, str]]) -> Iterator[str]:
    """The file's sentences, ids and trees, with our chains. A dropped subject that it has no node for is left out."""

    def opening(placed: TokenMention) -> str:
        entity = [f"entity:{placed.mention.entity}"] if placed.mention.entity else []
        return "-".join([*labels[placed.mention.chain], str(placed.head - placed.first + 1), *entity])

    placed = own_tokens.placed(document.mentions, own.words)
    kept = [each for each in placed if each.mention.kind != "zero" or own.words[each.head].empty]
    brackets, positions = _brackets(kept, opening, lambda each: labels[each.mention.chain][0]), count()
    for line in "\n".join(own.lines).strip("\n").split("\n"):
        if _WORD_ROW.match(line) and (marks := brackets.get(next(positions))):
            columns, _, misc = line.rpartition("\t")
            line = f"{columns}\tEntity={''.join(marks)}" + f"|{misc}" * (misc != "_")
        if not _HEADER.match(line):
            yield line + "\n"
    yield "\n"


def conll_2012(documents: Parsed) -> Iterator[str]:
    """The format has no empty nodes, so a dropped subject is marked on its verb."""

    def chain(placed: TokenMention) -> str:
        return str(placed.mention.chain)

    for document, sentences in documents:
        if isinstance(sentences, OwnTokens):
            brackets = _brackets(list(own_tokens.placed(document.mentions, sentences.words)), chain, chain)
            positions = count()
            for line in dropwhile(lambda line: not line.startswith("#"), sentences.lines):
                marks = line.strip() and line[0] != "#" and brackets.get(next(positions))
                yield (line.rstrip()[:-1] + "|".join(marks) if marks else line) + "\n"
            continue
        id = _plain_id(document.id)
        yield f"#begin document ({id}); part 000\n"
        for sentence in sentences:
            brackets = _brackets(sentence.mentions, chain, chain)
            for n, token in enumerate(sentence.tokens):
                word, chains = document.text[token.start : token.end], "|".join(brackets.get(n, "-"))
                yield f"{id}\t0\t{n}\t{word}\t{token.pos or 'X'}\t*\t-\t-\t-\t-\t*\t{chains}\n"
            yield "\n"
        yield "#end document\n"
