import csv
import datetime
import io
import json

import odfdo
import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from samewho.core import Document
from samewho.read.inputs import Reader

FIRST = 'Inés Olabarri, the mayor, said "no"; then, at last, she left.\nNobody, it seems, followed, or, cared.'
SECOND = "Her deputy, Iker Quintas, takes over on Monday."
ROWS = [["id", "title", "text"], ["1", "No", FIRST], ["2", "Next", SECOND]]
CLEAN = [("1", FIRST, {"title": "No"}), ("2", SECOND, {"title": "Next"})]


def saved(rows, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


def workbook(**sheets):
    book, stream = openpyxl.Workbook(write_only=True), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def old_workbook(**sheets):
    book, stream = xlwt.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.add_sheet(title)
        for number, row in enumerate(rows):
            for column, value in enumerate(row):
                sheet.write(number, column, value)
    book.save(stream)
    return stream.getvalue()


def open_workbook(**sheets):
    book, stream = odfdo.Document("spreadsheet"), io.BytesIO()
    book.body.clear()
    for title, rows in sheets.items():
        book.body.append(sheet := odfdo.Table(title))
        sheet.set_values(rows)
    book.save(stream)
    return stream.getvalue()


def parquet(**columns):
    pyarrow.parquet.write_table(pyarrow.table(columns), stream := io.BytesIO())
    return stream.getvalue()


def brief(items):
    return [(i.id, i.text, i.metadata) if isinstance(i, Document) else str(i) for i in items]


TITLED = [["Press cuttings, 2019", "", ""], ["Exported:", "today", ""], [], *ROWS[:2], ["", "", ""], ROWS[2], []]
SAVED = {
    "plain.csv": saved(ROWS),
    "semicolons.CSV": saved(ROWS, delimiter=";").encode("cp1252"),
    "hint.csv": ("sep=;\r\n" + saved(ROWS, delimiter=";")).encode("utf-8-sig"),
    "unicode.tsv": saved(ROWS, delimiter="\t").encode("utf-16"),
    "capitals.csv": saved([[" ID", "Title", "TEXT "], *ROWS[1:]], quoting=csv.QUOTE_ALL),
    "body.csv": saved([["id", "title", "Body"], *ROWS[1:]]),
    "unusual.csv": saved([["id", "title", "what happened"], *ROWS[1:]]),
    "titled.csv": saved(TITLED),
    "titled-unusual.csv": saved([["Cuttings"], ["id", "title", "story"], *ROWS[1:]]),
    "joined.csv": saved(ROWS[:2]) + "\ufeff" + saved(ROWS[::2]),
    "floats.csv": saved([ROWS[0], *([row[0] + ".0", *row[1:]] for row in ROWS[1:])]),
    "numbers.xlsx": workbook(A=[ROWS[0], *([float(row[0]), *row[1:]] for row in ROWS[1:])]),
    "titled.XLSX": workbook(Empty=[], A=[[None, *row] for row in TITLED]),
    "numbers.xls": old_workbook(A=[ROWS[0], *([float(row[0]), *row[1:]] for row in ROWS[1:])]),
    "titled.xls": old_workbook(Empty=[], A=[[None, *row] for row in TITLED]),
    "text.xls": saved(ROWS, delimiter="\t").encode("utf-16"),
    "renamed.xls": workbook(A=ROWS),
    "titled.ods": open_workbook(Empty=[], A=[[None, *row] for row in TITLED]),
    "plain.parquet": parquet(id=[1, 2], title=["No", "Next"], text=[FIRST, SECOND]),
    "bytes": parquet(ID=[1.0, 2.0], Title=["No", "Next"], Story=[FIRST.encode(), SECOND.encode()]),
    "array.json": json.dumps([dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]], indent=2).encode("utf-16"),
    "array.jsonl": json.dumps([dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]], indent=2),
    "wrapped.json": json.dumps({"count": 2, "hits": [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]}),
    "lines.json": "\n".join(json.dumps(dict(zip(["ID", "title", "body"], row, strict=True))) for row in ROWS[1:]),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(read, name):
    assert brief(read(name, SAVED[name])) == CLEAN


def test_rows_without_ids_are_numbered_below_the_header(read):
    found = read("a.csv", saved([["Cuttings"], [], ["title", "text"], ["No", FIRST], [], ["Next", SECOND]]))
    assert [d.id for d in found] == ["a.csv:1", "a.csv:2"]


def test_a_table_without_a_header_loses_no_row(read):
    assert [d.text for d in read("a.csv", saved(ROWS[1:]))] == [FIRST, SECOND]


def test_commas_in_a_table_of_one_column_are_text(read):
    assert [d.text for d in read("a.csv", f"Texto\n{SECOND}\n{SECOND}\n")] == [SECOND, SECOND]


def test_two_columns_of_prose_are_settled_by_the_option(read):
    table = saved([["Ref", "Question", "Réponse"], ["q1", FIRST, SECOND]])
    (skipped,) = read("a.csv", table)
    assert "give --text-column one of: ref, question, réponse" in skipped.reason
    (found,) = read("a.csv", table, text_column="Re\u0301ponse", id_column="REF")
    assert (found.id, found.text) == ("q1", SECOND)
    assert "no column is called 'answer'" in read("a.csv", table, text_column="answer")[0].reason


def test_a_bad_row_costs_only_itself(read):
    found = brief(read("a.csv", 'id,text\n1,"Never closed\n2,"Fine, thanks"\n3,Not, quoted\n4,\n5,Last\n'))
    assert found[1::3] == [("2", "Fine, thanks", {}), ("5", "Last", {})]
    assert found[0].startswith("a.csv, line 2: the row cannot be read")
    assert found[2].startswith("a.csv, line 4: 3 cells under 2 columns")
    assert found[3] == "a.csv, line 5: the column 'text' is empty"


def test_quotation_marks_in_an_unquoted_tsv_are_text(read):
    texts = ['"No," she said.', '"It goes on', "and on."]
    table = "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts))
    assert [d.text for d in read("a.tsv", table)] == texts


def test_a_cell_may_be_as_long_as_a_book(read):
    assert len(read("a.csv", saved([["text"], ["word " * 100_000]]))[0].text) == 499_999


def test_each_sheet_is_a_table(read):
    sheets = {
        "Notes": [["Exported on Monday."]],
        "News": [["text", "date"], [SECOND, datetime.date(2019, 3, 4)]],
        "More": [["text"], [FIRST]],
    }
    skipped, first, last = brief(read("a.xlsx", workbook(**sheets)))
    assert (first, last) == (("a.xlsx:1", SECOND, {"date": "2019-03-04"}), ("a.xlsx/More:1", FIRST, {}))
    assert skipped.startswith("a.xlsx, sheet 'Notes': it has no text column")


def test_a_strict_workbook_is_read(read, strict):
    assert brief(read("a.xlsx", strict(workbook(A=ROWS)))) == CLEAN


@pytest.mark.parametrize(("name", "make"), [("a.xls", old_workbook), ("a.ods", open_workbook)])
def test_other_workbooks_name_their_sheets_and_rows_and_may_be_broken(read, name, make):
    content = make(News=[[], ["text", "by"], [SECOND, "Ana"], [None, "Iker"]], More=[["text"], [FIRST]])
    assert brief(read(name, content)) == [
        (f"{name}:1", SECOND, {"by": "Ana"}),
        f"{name}, row 4: the column 'text' is empty",
        (f"{name}/More:1", FIRST, {}),
    ]
    assert "check that it opens elsewhere" in read(name, content[:1500])[0].reason


def test_a_workbook_that_spans_too_many_cells_is_refused(read):
    book = xlwt.Workbook()
    for title in "AB":
        book.add_sheet(title).write(65_535, 255, "text")
    book.save(stream := io.BytesIO())
    assert "the limit of 20,000,000 cells" in read("a.xls", stream.getvalue())[0].reason


def test_a_page_that_is_named_as_a_workbook_is_read_as_a_page(read):
    assert read("a.xls", f"<table><tr><td>{SECOND}</td></tr></table>")[0].text.strip("| ") == SECOND
    old_xml = '<?xml version="1.0"?><?mso-application progid="Excel.Sheet"?><Workbook><Table/></Workbook>'
    assert "save it as xlsx" in read("a.xls", old_xml)[0].reason


def test_parquet_keeps_its_types_and_gives_its_mentions(read):
    times = pyarrow.array([1_551_693_600 * 10**9 + 1] * 3, pyarrow.timestamp("ns"))
    mentions = [[{"start": 12, "end": 24}]] * 3
    table = parquet(text=[SECOND, None, SECOND], date=times, n=[1, 2, None], image=[b"\xff"] * 3, mentions=mentions)
    first, skipped, last = read("a.parquet", table, given_mentions=True)
    assert first.metadata == {"date": "2019-03-04T10:00:00", "n": 1, "image": None}
    assert (last.id, last.mentions[0].start) == ("a.parquet:3", 12)
    assert str(skipped) == "a.parquet, row 2: the column 'text' is empty"
    assert "no column is called 'ref'" in read("a.parquet", table, id_column="ref")[0].reason
    assert "broken, or not Parquet" in read("a.parquet", table[:-10])[0].reason


def test_parquet_is_read_beyond_its_first_batch(read):
    texts = [f"Story {n}" for n in range(300)]
    assert [d.text for d in read("a.parquet", parquet(text=texts))] == texts


@pytest.mark.parametrize("gap", ["NA", "NaN", "nan", "#N/A", "<NA>", "NULL"])
def test_a_gap_in_a_table_is_an_empty_value(read, gap):
    found = read("a.csv", saved([["id", "lang", "text"], [gap, gap, FIRST], [gap, "und", SECOND], ["7", "en", "Hi"]]))
    assert [(d.id, d.lang) for d in found] == [("a.csv:1", None), ("a.csv:2", None), ("7", "en")]


def test_a_gap_in_json_is_an_empty_value(read):
    found = read("a.jsonl", '{"id": NaN, "lang": NaN, "text": "Hi"}\n{"id": "NA", "lang": "NA", "text": "Namibia"}')
    assert [(d.id, d.lang) for d in found] == [("a.jsonl:1", None), ("NA", None)]


def test_a_cut_json_array_keeps_the_records_before_the_cut(read):
    records = [{"text": f"Story {n}. " * 50, "score": float("nan")} for n in range(500)]
    *found, skipped = read("a.json", json.dumps(records, indent=1)[:-100])
    assert [d.text for d in found] == [record["text"] for record in records[:-1]]
    assert skipped.reason.startswith("line 1999: not JSON")


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.csv"])
def test_a_file_of_no_records_is_named(read, name):
    (skipped,) = read(name, "")
    assert (skipped.source, "empty" in skipped.reason) == (name, True)


def test_an_array_of_strings_is_texts(read):
    assert brief(read("a.json", json.dumps([FIRST, SECOND]))) == [("a.json:1", FIRST, {}), ("a.json:2", SECOND, {})]


CELLS = st.text('ab é,;|\t"\n', min_size=1).map(lambda cell: f"A{cell}z")


@given(st.lists(CELLS, min_size=1, max_size=5), st.sampled_from(",;\t|"))
def test_what_the_csv_module_writes_is_read_back(tmp_path_factory, texts, delimiter):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(saved([["id", "text"], *enumerate(texts)], delimiter=delimiter).encode())
    assert [d.text for d in Reader([path])] == texts
