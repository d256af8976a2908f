"""Tells a source's format from its first lines, so that neither its name nor a pipe matters."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from samewho.core import InputError
from samewho.knowledge.sources.draft import DraftRecord
from samewho.knowledge.sources.json_lines import read_json, read_json_lines
from samewho.knowledge.sources.lines import SourceReport
from samewho.knowledge.sources.lists import read_table
from samewho.knowledge.sources.rdf import read_rdf
from samewho.knowledge.sources.sanctions import official_reader
from samewho.knowledge.sources.triples import are_plain_facts, read_plain_facts, read_turtle

_SNIFFED_LINES = 20
_TURTLE = re.compile(r"<[^<>\s]*>\s+(?:<|a\s|\w*:)|_:\w+\s+<|(?:@?prefix\s+[\w-]*:|@?base)\s*<", re.IGNORECASE)
_OBJECT = re.compile(r'\{\s*".*\},?$')


def read_source(lines: Iterator[str], langs: Sequence[str], report: SourceReport) -> Iterator[DraftRecord]:
    start = list(islice(lines, _SNIFFED_LINES))
    while start and not any(line.strip() and line[0] != "#" for line in start[-_SNIFFED_LINES:]):
        if not (more := list(islice(lines, _SNIFFED_LINES))):
            break
        start += more
    sample = [line.strip() for line in start if line.strip()]
    if not sample:
        raise InputError(f"{report.path} is empty; give a dump or a list")
    lines = chain(start, lines)
    if official := official_reader(sample):
        return official(lines, report)
    opens = sample[0]
    # A dump has an object on each line, even when it is cut short in the first.
    spread = len(sample) > 1 and sample[1] != "]" and not sample[1].startswith('{"')
    if opens.startswith('{"entities"') or (opens[0] == "[" and opens != "[") or (opens in "[{" and spread):
        return read_json(lines, langs, report)
    if opens[0] in "[{" or any(map(_OBJECT.match, sample)):
        return read_json_lines(lines, langs, report)
    if any(map(_TURTLE.match, sample)):
        return read_rdf(read_turtle(lines, report), langs)
    if len(sample) > 1 and are_plain_facts(sample):
        return read_rdf(read_plain_facts(lines, report), langs)
    return read_table(lines, langs, report)
