"""The user's own lists: a name a line, the rows of a CSV or TSV file, and the objects of JSON Lines."""

import csv
import hashlib
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import Any
from urllib.parse import unquote

from samewho.core import Gender, InputError
from samewho.knowledge.record import ANY_LANGUAGE, Record, name_key, unique
from samewho.knowledge.sources.draft import DraftRecord, roots
from samewho.knowledge.sources.follow_the_money import SIMPLE_COLUMNS, read_simple_row
from samewho.knowledge.sources.lines import LONGEST_LINE, SourceReport
from samewho.lexicon.name_words import fold

_COLUMNS = {
    "id": "id qid identifier uid key identificador",
    "name": "name names label fullname entity entityname person nombre nombres nombrecompleto razonsocial",
    "first": "firstname givenname forename",
    "last": "lastname surname familyname apellido apellidos",
    "aliases": "aliases alias aka othernames alsoknownas alternativenames variants otrosnombres",
    "type": "type entitytype kind schema tipo",
    "categories": "categories category occupation occupations profession tags organisation organization company "
    "employer affiliation party country city categoria categorias profesion ocupacion empresa partido pais ciudad",
    "titles": "titles title jobtitle role roles position positions office cargo cargos titulo puesto",
    "description": "description notes note bio summary descripcion notas",
    "gender": "gender sex genero sexo",
    "popularity": "popularity sitelinks degree popularidad",
    "wikipedia": "wikipedia",
    "wikidata": "wikidata wikidataid",
    "freebase": "freebase",
}
_FIELD_OF = {column: field for field, columns in _COLUMNS.items() for column in columns.split()}
_IN_LANGUAGE = re.compile(r"(name|label|nombre|alias(?:es)?)[_ .@-]([a-z]{2})")
_TYPES = roots(
    PER="per person people human individual persona",
    ORG="org organisation organization company business institution legalentity organizacion empresa",
    LOC="loc location place gpe country city lugar pais ciudad",
    MISC="misc other otro",
)
_GENDERS: dict[str, Gender] = dict.fromkeys(("female", "f", "woman", "mujer", "femenino"), "female")
_GENDERS |= dict.fromkeys(("male", "man", "hombre", "h", "varon", "masculino"), "male")
# What spreadsheets and exports write in an empty cell.
_BLANK = frozenset(("", "-", "–", "—", "n/a", "#n/a", "null", "\\n"))
_SEPARATOR = re.compile(r"[|;\n]")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([., '’])\d{3})(?:\1\d{3})*")
_DELIMITERS = ",\t;|"
# A line that we add after the last. A quotation mark that is left open swallows it.
_END = "\uffff"
# How far down the header may stand, below a title and notes.
_HEADER_LINES = 30
_CELLS = re.compile(r"[\t|<>{}\x00]|[,;][^\s,;]|;.*;")
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
_LONGEST_NAME = 300


@lru_cache(maxsize=1024)
def column_field(column: str) -> tuple[str, str] | None:
    """The field that a column fills, and the language of the names in it."""
    if found := _IN_LANGUAGE.fullmatch(column.strip().lower()):
        return None if found[2] == "id" else (_FIELD_OF[found[1]], found[2])
    field = _FIELD_OF.get(name_key(column))
    return (field, ANY_LANGUAGE) if field else None


def _scalar(value: Any) -> str:
    if isinstance(value, dict | list):
        raise ValueError("an object stands where a text or a list of texts should")
    return "" if value is None else str(value)


def _texts(value: Any, split: bool) -> list[str]:
    if isinstance(value, str):
        parts = _SEPARATOR.split(value) if split else [value]
    elif isinstance(value, list):
        parts = [each if isinstance(each, str) else _scalar(each) for each in value]
    else:
        parts = [_scalar(value)]
    return [text for part in parts if (text := " ".join(part.split())).lower() not in _BLANK]


def _popularity(value: Any, text: str) -> float:
    """Popularity is a count, so "1,234" and "1.234" in a cell are both above a thousand."""
    try:
        grouped = isinstance(value, str) and _GROUPED.fullmatch(text)
        number = float(re.sub(r"\D", "", text) if grouped else text.replace(",", "."))
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise ValueError(f"the popularity {text!r} is not a number of 0 or more")
    return int(number) if number.is_integer() else number


def read_row(row: Mapping[str, Any], langs: Sequence[str]) -> DraftRecord:
    """Raises ValueError if the row cannot be used."""
    record = Record(id="")
    parts: dict[str, str] = {}
    for column, value in row.items():
        field, lang = column_field(column) or ("", "")
        if not field or (lang != ANY_LANGUAGE and lang not in langs):
            continue
        texts = _texts(value, split=field in ("aliases", "categories", "titles"))
        if not texts:
            continue
        "".join(texts).encode()  # JSON can spell half a surrogate pair, which no store takes
        if field == "name" and lang not in record.names:
            record.names[lang] = texts.pop(0)
        if field in ("name", "aliases"):
            record.aliases |= {lang: unique([*record.aliases.get(lang, ()), *texts])} if texts else {}
        elif field == "categories":
            record.categories += texts
        elif field == "titles":
            record.titles += texts
        elif field == "description":
            record.description = "; ".join(unique([record.description, *texts]))
        elif field == "popularity":
            record.popularity = max(record.popularity, _popularity(value, texts[0]))
        elif field == "gender":
            # Under a Spanish heading, M may be "mujer" or "masculino".
            male = texts[0] in "Mm" and name_key(column) in ("gender", "sex")
            record.gender = "male" if male else _GENDERS.get(fold(texts[0]))
        else:
            parts.setdefault(field, texts[0])
    _fill(record, parts)
    return DraftRecord(record)


def _fill(record: Record, parts: dict[str, str]) -> None:
    if "first" in parts or "last" in parts:
        # Beside a column of surnames, "name" holds the given name, unless it has the surname in it.
        first, last = parts.get("first") or record.names.get(ANY_LANGUAGE, ""), parts.get("last", "")
        if not (record.names and fold(last) in fold(record.name)):
            record.names[ANY_LANGUAGE] = f"{first} {last}".strip()
        record.type = "PER"
    if not record.name:
        raise ValueError("it has no name")
    if kind := parts.get("type"):
        record.type = _TYPES.get(name_key(kind), record.type)
        record.categories += [] if name_key(kind) in _TYPES else [kind]
    if article := parts.get("wikipedia"):
        record.wikipedia = (unquote(article.partition("/wiki/")[2]) or article).replace("_", " ")
    if "wikidata" in parts:
        record.same_as.append(parts["wikidata"].rpartition("/")[2])
    if "freebase" in parts:
        record.same_as.append("freebase:" + parts["freebase"].strip("/").replace("/", "."))
    record.id = parts.get("id") or _derived_id(record)


def _derived_id(record: Record) -> str:
    """It does not depend on the row's position, so it survives a sort, and two namesakes differ in what is said."""
    said = "|".join([record.name, record.description, *record.titles, *record.categories, *record.same_as])
    digest = hashlib.sha256(fold(said).encode()).hexdigest()[:8]
    return "list:" + "-".join([*re.findall("[a-z0-9]+", fold(record.name))[:5], digest])


def _header(lines: Sequence[str]) -> tuple[int, str] | None:
    """The line and the delimiter that give the most known columns, if a name is among them."""
    best, found = 0, None
    for number, line in enumerate(lines):
        for delimiter in _DELIMITERS:
            try:
                cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            except csv.Error:
                continue
            known = {field for cell in cells if (field := column_field(cell))}
            if len(known) > best:
                named = any(field in ("name", "last") for field, _ in known)
                best, found = len(known), (number, delimiter) if named else None
        if best > 1:
            break
    return found


def _is_plain(lines: Sequence[str]) -> bool:
    """A name may have commas, as in "Varnhagen, Ilse, Jr.", and a space after each. A table's cells have none."""
    return not any(_CELLS.search(line.strip().strip('"')) or len(line) > _LONGEST_NAME for line in lines)


def _read_names(lines: Iterator[str], langs: Sequence[str], report: SourceReport) -> Iterator[DraftRecord]:
    for number, line in enumerate(lines, 1):
        name = _BULLET.sub("", line.strip())
        if name and not name.startswith("#"):
            quoted = name[0] == name[-1] == '"'
            try:
                yield read_row({"name": name[1:-1].replace('""', '"') if quoted else name}, langs)
            except ValueError as error:
                report.reject(number, error)
            else:
                report.read += 1


def read_table(lines: Iterator[str], langs: Sequence[str], report: SourceReport) -> Iterator[DraftRecord]:
    start = list(islice(lines, _HEADER_LINES))
    if not (found := _header(start)) and _is_plain(start):
        yield from _read_names(chain(start, lines), langs, report)
        return
    if not found:
        raise InputError(
            f"{report.path} is not JSON Lines, N-Triples or Turtle, and has no column called 'name' or 'label'; "
            "give a table a header row with such a column, or list one name a line"
        )
    skipped, delimiter = found
    csv.field_size_limit(max(LONGEST_LINE, csv.field_size_limit()))
    rows = csv.reader(chain(start[skipped:], lines, [_END]), delimiter=delimiter, skipinitialspace=True)
    header = [cell.strip() for cell in next(rows)]
    simple = SIMPLE_COLUMNS.issubset(header) and "birth_date" in header
    report.ignored_columns = unique(column for column in header if not (simple or column_field(column)))
    try:
        for row in rows:
            if row and row[-1].endswith(_END):
                if row != [_END]:
                    raise csv.Error("a quoted cell never ends")
                break
            # In a table of one column, a comma is the name's own.
            row = [f"{delimiter} ".join(row)] if len(header) == 1 else row
            if not any(cell.strip() for cell in row) or [cell.strip() for cell in row] == header:
                continue
            try:
                cells = _by_column(header, row, delimiter)
                yield read_simple_row(cells) if simple else read_row(cells, langs)
            except ValueError as error:
                report.reject(skipped + rows.line_num, error)
            else:
                report.read += 1
    except csv.Error as error:
        raise InputError(
            f"{report.path}, line {skipped + rows.line_num}: {error}; check its quotation marks"
        ) from error


def _by_column(header: list[str], row: list[str], delimiter: str) -> dict[str, str]:
    if any(cell.strip() for cell in row[len(header) :]):
        raise ValueError(f"it has {len(row)} cells and the header {len(header)}; quote a cell that holds {delimiter!r}")
    cells: dict[str, str] = {}
    for column, cell in zip(header, row, strict=False):
        # A heading that is repeated, such as "alias", gains a space to stay a column of its own.
        while column in cells:
            column += " "
        cells[column] = cell
    return cells
