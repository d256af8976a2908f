"""CoNLL-U: the words of each document, and the text that they came from."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from sys import intern

from samewho.core.labelled import ROOT, Labelled, Word
from samewho.read.labelled.corefud import DEFAULT_FIELDS, Brackets, corefud_mentions
from samewho.read.labelled.lines import Lines, bad_line, bare_name, in_text_order

ROW = re.compile(r"(\d+)(?:([-.])(\d+))?\t")
_COMMENT = re.compile(r"#\s*(newdoc|newpar|global\.Entity)(?:\s+id)?\s*(?:=\s*(.*?))?\s*")
_COLUMNS = 10


@dataclass
class _OpenDocument:
    """A document, as far as it has been read."""

    id: str
    pieces: list[str] = field(default_factory=list)
    length: int = 0
    gap: str = ""
    sentences: int = 0
    words: list[Word] = field(default_factory=list)
    marks: list[Brackets] = field(default_factory=list)

    def write(self, form: str, misc: str) -> tuple[int, int]:
        if self.pieces and "NewPar=Yes" in misc:
            self.gap = "\n\n"
        start = self.length + len(self.gap)
        self.pieces += self.gap, form
        self.length = start + len(form)
        self.gap = "" if "SpaceAfter=No" in misc else " "
        return start, self.length

    def add_sentence(self, path: Path, rows: Sequence[tuple[int, list[str]]]) -> None:
        written = [(number, row) for number, row in rows if "." not in row[0]]
        spans: dict[str, tuple[int, int]] = {}
        for n, (number, row) in enumerate(written):
            if "-" in row[0]:
                first, last = map(int, row[0].split("-"))
                parts = [part for _, part in written[n + 1 : n + 2 + last - first]]
                if not parts or (parts[0][0], parts[-1][0]) != (str(first), str(last)):
                    raise bad_line(path, number, f"the multiword token {row[0]} lacks its words. Put them right below")
                whole = self.write(row[1], row[9])
                spans.update(zip((part[0] for part in parts), _cut(row[1], whole, parts), strict=True))
            elif row[0] not in spans:
                spans[row[0]] = self.write(row[1], row[9])
        rows = [(number, row) for number, row in rows if "-" not in row[0]]
        positions = {row[0]: n for n, (_, row) in enumerate(rows, len(self.words))}
        for number, row in rows:
            if "Entity=" in row[9]:
                values = (item[7:] for item in row[9].split("|") if item.startswith("Entity="))
                self.marks += (Brackets(len(self.words), number, value) for value in values)
            if span := spans.get(row[0]):
                parent = ROOT if row[6] == "0" else positions.get(row[6])
                self.words.append(Word(*span, self.sentences, parent, intern(row[3]), intern(row[7])))
            else:
                self.words.append(self._empty_node(row, spans))
        self.sentences += 1
        self.gap = " " if self.pieces else ""

    def _empty_node(self, row: list[str], spans: dict[str, tuple[int, int]]) -> Word:
        dependencies = tuple((parent, relation) for parent, _, relation in _partitioned(row[8]))
        before = int(row[0].partition(".")[0])
        # With no written governor, the nearest word stands in for one.
        anchors = [*(parent for parent, _ in dependencies), str(before + 1), str(before)]
        span = next((spans[anchor] for anchor in anchors if anchor in spans), (self.length, self.length))
        return Word(*span, self.sentences, empty=row[0], dependencies=dependencies)

    def finished(self, path: Path, fields: Sequence[str]) -> Labelled:
        mentions = in_text_order(corefud_mentions(path, self.words, self.marks, fields))
        text = "".join(self.pieces)
        return Labelled(
            id=self.id, text=text, mentions=mentions, words=tuple(self.words), source=str(path), is_corefud=True
        )


def _partitioned(dependencies: str) -> list[tuple[str, str, str]]:
    return [] if dependencies == "_" else [item.partition(":") for item in dependencies.split("|")]


def _cut(token: str, span: tuple[int, int], parts: Sequence[list[str]]) -> list[tuple[int, int]]:
    """The spans of a multiword token's words: pieces of it where they spell it (do, n't), else all of it (de, el)."""
    if "".join(part[1] for part in parts).lower() != token.lower():
        return [span] * len(parts)
    spans, start = [], span[0]
    for part in parts:
        spans.append((start, start + len(part[1])))
        start += len(part[1])
    return spans


def without_chains(line: str) -> str:
    if line.startswith("#") or "\t" not in line:
        return line
    columns, _, misc = line.strip().rpartition("\t")
    others = [item for item in misc.split("|") if not item.startswith(("Entity=", "Bridge=", "SplitAnte="))]
    return f"{columns}\t{'|'.join(others) or '_'}"


def read_conllu(path: Path, lines: Lines) -> Iterator[Labelled]:
    draft, named, count = _OpenDocument(bare_name(path)), False, 0
    fields: Sequence[str] = DEFAULT_FIELDS
    rows: list[tuple[int, list[str]]] = []
    for number, line in lines:
        if line.strip() and not line.startswith("#"):
            row = line.strip().split("\t")
            if len(row) != _COLUMNS or not ROW.match(line):
                problem = (
                    f"{line[:40]!r} is not a CoNLL-U word. It needs a number and 9 more columns, with tabs between"
                )
                raise bad_line(path, number, problem)
            rows.append((number, row))
            continue
        if rows:
            draft.add_sentence(path, rows)
            rows = []
        if not (comment := _COMMENT.fullmatch(line)):
            continue
        if comment[1] == "newdoc":
            if named or draft.words:
                yield draft.finished(path, fields)
            count += 1
            draft, named = _OpenDocument(comment[2] or bare_name(path) + (f"-{count}" if count > 1 else "")), True
        elif comment[1] == "newpar":
            draft.gap = "\n\n" if draft.pieces else ""
        elif comment[2]:
            fields = comment[2].split("-")
    if rows:
        draft.add_sentence(path, rows)
    if named or draft.words:
        yield draft.finished(path, fields)
