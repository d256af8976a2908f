"""CoNLL-2012: a token a line, with the chains as brackets in the last column."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from samewho.core.labelled import Labelled, LabelledMention
from samewho.read.labelled.detokenise import detokenise
from samewho.read.labelled.lines import Lines, bad_line, bare_name, in_text_order

BEGIN = re.compile(r"#\s*begin document\b(.*)")
_END = re.compile(r"#\s*end document")
_NAME = re.compile(r"\((.*)\)\s*;?\s*(?:part\s+(\d+))?")
_BRACKET = re.compile(r"\(([^()|]+)(\))?|([^()|]+)\)|\|")
_NO_MENTION = ("-", "_", "*", "")


def read_conll(path: Path, lines: Lines) -> Iterator[Labelled]:
    name: str | None = None
    rows: list[tuple[int, str]] = []
    for number, line in lines:
        if not line.startswith("#"):
            if name is not None:
                rows.append((number, line))
            elif _word_and_brackets(line):  # WikiCoref has a stray word between two documents.
                raise bad_line(path, number, "this token is outside any document. Put '#begin document (name)' above")
        elif (begin := BEGIN.match(line)) or _END.match(line):
            if name is not None:
                yield _document(path, name, rows)
            name = (_document_id(begin[1].strip()) or bare_name(path)) if begin else None
            rows = []
    if name is not None:
        yield _document(path, name, rows)


def _document_id(header: str) -> str:
    """The first or only part has the document's name, so that it pairs with the same document in another format."""
    found = _NAME.fullmatch(header)
    if not found:
        return header
    part = int(found[2] or 0)
    return f"{found[1]}_part_{part:03}" if part else found[1]


def _word_and_brackets(line: str) -> tuple[str, str] | None:
    columns = line.strip().split("\t")
    if len(columns) < 3:
        columns = line.split()
    if len(columns) >= 5:
        return columns[3].strip(), columns[-1].strip()
    if len(columns) == 4 and columns[2].isdigit() and line.rstrip(" ").endswith("\t"):
        return columns[3], ""
    return (columns[-2].strip(), columns[-1].strip()) if len(columns) > 1 else None


def without_chains(line: str) -> str:
    """A token's line then ends in a dash."""
    if line.startswith("#") or not (columns := _word_and_brackets(line)):
        return line
    return line.rstrip().removesuffix(columns[1]) + "\t" * (not columns[1]) + "-"


def _document(path: Path, name: str, rows: Lines) -> Labelled:
    sentences: list[list[str]] = [[]]
    # Mentions take their place when they open: where two share a span, the reference scorer goes by that order.
    spans: list[tuple[str, int]] = []
    ends: dict[int, int] = {}
    opened: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    position = 0
    for number, line in rows:
        if not line.strip():
            if sentences[-1]:
                sentences.append([])
            continue
        columns = _word_and_brackets(line)
        if columns is None:
            raise bad_line(path, number, f"{line[:40]!r} has one column. A token needs its word and its chains")
        word, brackets = columns
        sentences[-1].append(word)
        if brackets not in _NO_MENTION:
            if _BRACKET.sub("", brackets):
                raise bad_line(path, number, f"the last column, {brackets[:40]!r}, should be like (1, 1), (1) or -")
            for opens, at_once, closes in _BRACKET.findall(brackets):
                if opens:
                    opened[opens].append((len(spans), number))
                    spans.append((opens, position))
                if chain := opens if at_once else closes:
                    if not opened[chain]:
                        raise bad_line(path, number, f"a mention of chain {chain} ends but never began. Add '({chain}'")
                    ends[opened[chain].pop()[0]] = position
        position += 1
    for chain, waiting in opened.items():
        if waiting:
            raise bad_line(path, waiting[0][1], f"a mention of chain {chain} begins but never ends. Add '{chain})'")
    text, words = detokenise(sentences)
    mentions = (
        LabelledMention(
            start=words[first].start, end=words[ends[n]].end, chain=chain, words=tuple(range(first, ends[n] + 1))
        )
        for n, (chain, first) in enumerate(spans)
    )
    return Labelled(id=name, text=text, mentions=in_text_order(mentions), words=words, source=str(path))
