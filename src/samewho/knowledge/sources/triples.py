"""Triples from N-Triples and Turtle, through pyoxigraph, and from the plain three columns of YAGO3's extracts."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any
from urllib.parse import quote

from samewho.core import InputError
from samewho.knowledge.sources.lines import LONGEST_LINE, SourceReport

YAGO = "http://yago-knowledge.org/resource/"
# A subject, a predicate, an object, and the object's language: "" for a literal without one, None for a resource.
Triple = tuple[str, str, str, str | None]

_BATCH = 1000
_DIRECTIVE = re.compile(r"\s*(?:@prefix|@base|PREFIX|BASE)\s", re.IGNORECASE)
_ENDS = re.compile(r"\.\s+#[^\"'>]*$")
_FULL_LINE = re.compile(r"<[^>]*>\s+<")
_PLAIN_FACT = re.compile(r"[^\s<\"]\S*\t[a-z]+(?:[A-Z][a-z]+)*\t\S+\s*")


def _statements(lines: Iterator[str], report: SourceReport) -> Iterator[tuple[int, str]]:
    """Cuts the text where statements end. The parser, left to recover by itself, loses the lines after a bad one."""
    parts: list[str] = []
    first, size, in_long_string = 0, 0, False
    for number, line in enumerate(lines, 1):
        text = line.strip()
        if not in_long_string and (not text or text[0] == "#"):
            continue
        # A full triple at the margin starts afresh, whatever the line before it lacked.
        if parts and not in_long_string and _FULL_LINE.match(line) and parts[-1].rstrip()[-1:] not in ";,":
            yield first, "".join(parts)
            parts = []
        if not parts:
            first, size = number, 0
        parts.append(line)
        size += len(line)
        if '"""' in line or "'''" in line:
            in_long_string ^= _opens_or_closes(line, in_long_string)
        ends = text[-1:] == "." or _ENDS.search(text) or (len(parts) == 1 and _DIRECTIVE.match(text))
        if ends and not in_long_string:
            yield first, "".join(parts)
            parts = []
        elif size > LONGEST_LINE:
            raise InputError(f"{report.path}: the statement on line {first} never ends; check its quotation marks")
    if parts:
        raise report.truncated(f"it ends inside the statement on line {first}")


def _opens_or_closes(line: str, inside: bool) -> bool:
    """Whether a line has an odd number of triple quotes, not counting wiki markup within an ordinary string."""
    line = re.sub(r"\\.", "", line)
    if '"""' in line:
        return line.count('"""') % 2 == 1
    return (inside or '"' not in line) and line.count("'''") % 2 == 1


def read_turtle(lines: Iterator[str], report: SourceReport) -> Iterator[Triple]:
    """N-Triples is a subset of Turtle, and DBpedia calls its own ".ttl"."""
    try:
        import pyoxigraph as rdf
    except ImportError as error:
        raise InputError(f"{report.path} is RDF, which needs an extra: pip install 'samewho[kb]'") from error

    def parse(text: str, lenient: bool) -> list[Any]:
        return list(rdf.parse(text, rdf.RdfFormat.TURTLE, base_iri=YAGO, lenient=lenient))

    directives = ""
    statements = _statements(lines, report)
    while batch := list(islice(statements, _BATCH)):
        try:
            quads = parse(directives + "".join(text for _, text in batch), False)
            directives += "".join(text for _, text in batch if _DIRECTIVE.match(text))
        except SyntaxError:
            quads = []
            for number, text in batch:
                try:
                    # Real dumps hold addresses and language tags that break the letter of the standard.
                    quads += parse(directives + text, True)
                    directives += text if _DIRECTIVE.match(text) else ""
                except SyntaxError as error:
                    report.reject(number, error.msg.partition(": ")[2] or error.msg)
        report.read += len(quads)
        for quad in quads:
            subject, value = quad.subject, quad.object
            if isinstance(subject, rdf.NamedNode) and isinstance(value, rdf.NamedNode | rdf.Literal):
                lang = (value.language or "") if isinstance(value, rdf.Literal) else None
                yield subject.value, quad.predicate.value, value.value, lang


def are_plain_facts(lines: list[str]) -> bool:
    """Three columns, with a relation such as "isLocatedIn" between two names."""
    return all(map(_PLAIN_FACT.fullmatch, lines)) and any(not line.split("\t")[1].islower() for line in lines)


def read_plain_facts(lines: Iterator[str], report: SourceReport) -> Iterator[Triple]:
    for number, line in enumerate(lines, 1):
        if _PLAIN_FACT.fullmatch(line):
            subject, relation, value = (YAGO + quote(cell) for cell in line.split())
            report.read += 1
            yield subject, relation, value, None
        elif line.strip():
            report.reject(number, "it is not a subject, a relation and an object with tabs between them")
