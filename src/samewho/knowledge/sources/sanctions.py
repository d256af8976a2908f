"""The official lists of sanctions, as they are downloaded: OFAC's, the UN's, the UK's and the EU's.

A party may take several rows, or several files. Each gives a draft under the party's id, and those are joined later.
"""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import dropwhile
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from samewho.core import EntityType, InputError
from samewho.knowledge.record import ANY_LANGUAGE, Record, name_key, unique
from samewho.knowledge.sources.draft import DraftRecord
from samewho.knowledge.sources.lines import LONGEST_LINE, SourceReport

# The scheme of each list's ids, and what it is called.
LISTS = {"ofac": "OFAC", "un": "UN", "uk": "UK", "eu": "EU"}
Reader = Callable[[Iterator[str], SourceReport], Iterator[DraftRecord]]

_OFAC_NULL = "-0-"
_OFAC_ROW = re.compile(r'"?\d+"?,(?:"?\d+"?,"?[afn]ka"?,|.*,"?-0-)')
_OFAC_TYPES: dict[str, EntityType] = {"individual": "PER", "": "ORG", "vessel": "MISC", "aircraft": "MISC"}
# OFAC keeps its weak aliases out of ALT.CSV, and writes them in the remarks.
_WEAK_ALIAS = re.compile(r"\b[afn]\.k\.a\. '(.+?)'(?:; |\.?$)")
_BIRTH = re.compile(r"(?<!alt\. )\b(?:DOB|POB|nationality|citizen) [^;]+?(?=;|\.?$)")
_SDN_COLUMNS, _ALT_COLUMNS = 12, 5
_UN_NAMES = ("FIRST_NAME", "SECOND_NAME", "THIRD_NAME", "FOURTH_NAME")
_UK_TYPES: dict[str, EntityType] = {"individual": "PER", "entity": "ORG", "ship": "MISC"}
_EU_TYPES: dict[str, EntityType] = {"person": "PER", "p": "PER", "enterprise": "ORG", "e": "ORG"}


def official_reader(sample: Sequence[str]) -> Reader | None:
    """By a file's first lines that are not blank."""
    if any("<CONSOLIDATED_LIST" in line[:2000] for line in sample[:5]):
        return _read_un
    if _OFAC_ROW.match(sample[0]):
        return _read_ofac
    if any("Entity_LogicalId" in line for line in sample[:3]):
        return _read_eu
    return _read_uk if any(map(_is_uk_header, sample[:5])) else None


def party(
    id: str,
    type: EntityType | None,
    name: str = "",
    aliases: Iterable[str] = (),
    *,
    weak: Iterable[str] = (),
    about: Iterable[str] = (),
) -> DraftRecord:
    name, *others = (" ".join(each.split()) for each in (name, *aliases))
    record = Record(id=id, type=type, weak_aliases=unique(" ".join(each.split()) for each in weak))
    record.names = {ANY_LANGUAGE: name} if name else {}
    record.aliases = {ANY_LANGUAGE: unique(others)} if any(others) else {}
    record.description = "; ".join(unique(" ".join(each.split()) for each in about))
    return DraftRecord(record)


def _rows(lines: Iterable[str], report: SourceReport, delimiter: str = ",") -> Iterator[tuple[int, list[str]]]:
    """With the number of its line. OFAC's files end in the byte that once marked the end of a file."""
    csv.field_size_limit(max(LONGEST_LINE, csv.field_size_limit()))
    rows = csv.reader(lines, delimiter=delimiter)
    try:
        yield from ((rows.line_num, [cell.strip() for cell in row]) for row in rows if "".join(row).strip("\x1a \r\n"))
    except csv.Error as error:
        raise InputError(f"{report.path}, line {rows.line_num}: {error}; download it again") from error


def _read_ofac(lines: Iterator[str], report: SourceReport) -> Iterator[DraftRecord]:
    for line, cells in _rows(lines, report):
        row = ["" if cell == _OFAC_NULL else cell for cell in cells]
        if len(row) == _ALT_COLUMNS and row[2] in ("aka", "fka", "nka"):
            yield party(f"ofac:{row[0]}", None, aliases=[row[3]])
        elif len(row) == _SDN_COLUMNS and row[0].isdecimal() and row[1]:
            id, name, type, programmes, title, *_, remarks = row
            about = [type if type != "individual" else title, *_BIRTH.findall(remarks), programmes.replace("] [", ", ")]
            yield party(f"ofac:{id}", _OFAC_TYPES.get(type), name, weak=_WEAK_ALIAS.findall(remarks), about=about)
        else:
            report.reject(line, "it is a row of neither SDN.CSV nor ALT.CSV")
            continue
        report.read += 1


def _read_un(lines: Iterator[str], report: SourceReport) -> Iterator[DraftRecord]:
    parser: XMLPullParser[Element] = XMLPullParser(["end"])
    try:
        for line in dropwhile(str.isspace, lines):
            parser.feed(line)
            for *_, element in parser.read_events():
                if isinstance(element, Element) and element.tag in ("INDIVIDUAL", "ENTITY"):
                    report.read += 1
                    yield _un_party(element)
                    element.clear()
        parser.close()
    except ParseError as error:
        raise InputError(f"{report.path} is damaged or cut short ({error}); download it again") from error


def _un_party(element: Element) -> DraftRecord:
    def texts(*paths: str) -> list[str]:
        return [found.text or "" for path in paths for found in element.findall(path)]

    aliases = [(a.findtext("ALIAS_NAME", ""), a.findtext("QUALITY")) for a in element.findall(f"{element.tag}_ALIAS")]
    names = [(name, quality) for several, quality in aliases for name in several.split(";")]
    born = [f"born {day}" for day in texts("INDIVIDUAL_DATE_OF_BIRTH/DATE", "INDIVIDUAL_DATE_OF_BIRTH/YEAR") if day]
    return party(
        f"un:{element.findtext('DATAID', '').strip()}",
        "PER" if element.tag == "INDIVIDUAL" else "ORG",
        " ".join(texts(*_UN_NAMES)),
        [*(name for name, quality in names if quality != "Low"), *texts("NAME_ORIGINAL_SCRIPT")],
        weak=[name for name, quality in names if quality == "Low"],
        about=[*texts("DESIGNATION/VALUE")[:1], *born[:1], *texts("NATIONALITY/VALUE", "UN_LIST_TYPE")],
    )


def _is_uk_header(line: str) -> bool:
    return "Name 6" in line and "Name 1" in line


def _by_heading(
    lines: Iterator[str], is_header: Callable[[str], bool], report: SourceReport
) -> Iterator[dict[str, str]]:
    """A spreadsheet that has saved the file again may have changed its delimiter."""
    header = next(filter(is_header, lines))
    delimiter = max(",;\t", key=header.count)
    headings = [name_key(cell) for cell in next(csv.reader([header], delimiter=delimiter))]
    for line, row in _rows(lines, report, delimiter):
        if len(row) > len(headings) and any(row[len(headings) :]):
            report.reject(line + 1, f"it has {len(row)} cells and the header {len(headings)}")
        else:
            report.read += 1
            # The EU's list repeats a heading, and only its first column is always filled.
            yield dict(reversed(list(zip(headings, row, strict=False))))


def _cells(row: Mapping[str, str], headings: str) -> list[str]:
    return [row[heading] for heading in headings.split() if row.get(heading)]


def _read_uk(lines: Iterator[str], report: SourceReport) -> Iterator[DraftRecord]:
    """The second of two headings is that of OFSI's older list."""
    for row in _by_heading(lines, _is_uk_header, report):
        id, kind, role, strength = (
            "".join(_cells(row, headings)[:1]).lower()
            for headings in (
                "uniqueid groupid",
                "designationtype grouptype",
                "nametype aliastype",
                "aliasstrength aliasquality",
            )
        )
        name = " ".join(_cells(row, "name1 name2 name3 name4 name5 name6"))
        primary, weak = role == "primary name", strength.startswith("low")
        yield party(
            f"uk:{id.upper()}",
            _UK_TYPES.get(kind),
            name * primary,
            [name * (not primary and not weak), *_cells(row, "namenonlatinscript")],
            weak=[name * (weak and not primary)],
            about=_cells(row, "position dob nationalityies nationality regimename regime"),
        )


def _read_eu(lines: Iterator[str], report: SourceReport) -> Iterator[DraftRecord]:
    """No name is marked as the main one, so the first is."""
    for row in _by_heading(lines, lambda line: "Entity_LogicalId" in line, report):
        parts = _cells(row, "namealiasfirstname namealiasmiddlename namealiaslastname")
        kind = "".join(_cells(row, "entitysubjecttypeclassificationcode entitysubjecttype")[:1]).lower()
        name = row.get("namealiaswholename") or " ".join(parts)
        about = _cells(row, "namealiasfunction entityregulationprogramme")
        yield party(f"eu:{row.get('entitylogicalid')}", _EU_TYPES.get(kind), name, about=about)
