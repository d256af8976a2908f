"""PDF layouts, each drawn here with PDF's own operators."""

import io
import re

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from samewho.read import pdf_pages
from samewho.read.page_layout import Word, arrange
from samewho.read.printed_lines import mend

PROSE = "The council of Valdemirra met on Monday to hear the report of its engineer about the dam."


def at(x, y, text, size=11):
    return f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET "


def paragraphs(found):
    [document] = found
    return document.text.split("\n\n")


@pytest.mark.parametrize("turn", ["", "0 1 -1 0 842 0 cm "], ids=["upright", "sideways"])
def test_each_cell_of_a_table_stands_apart(read, make_pdf, turn):
    rows = [("Daniel Moreno", "Corriston Bank", "Leeds"), ("Marisol Halloran", "Pellam Foods", "York")]
    page = "".join(at(60 + 130 * n, 700 - 14 * m, cell) for m, row in enumerate(rows) for n, cell in enumerate(row))
    assert paragraphs(read("a.pdf", make_pdf([turn + page]))) == [cell for row in rows for cell in row]


def test_a_name_that_wraps_in_its_cell_stays_whole(read, make_pdf):
    page = at(60, 700, "Tidewater Ferry") + at(60, 687, "Lines") + at(160, 700, "Bristol") + at(60, 670, "Pellam Foods")
    assert paragraphs(read("a.pdf", make_pdf([page + at(160, 670, "York")])))[:2] == [
        "Tidewater Ferry Lines",
        "Bristol",
    ]


def test_a_footnote_mark_is_dropped_and_a_power_is_kept(read, make_pdf):
    def raised(mark):
        return f"/F 7 Tf 4 Ts ({mark}) Tj /F 11 Tf 0 Ts"

    page = f"BT /F 11 Tf 60 700 Td (Corriston Bank) Tj {raised(12)} ( sold 40 km) Tj {raised(2)} ( of A4 land.) Tj ET"
    assert paragraphs(read("a.pdf", make_pdf([page]))) == ["Corriston Bank sold 40 km² of A4 land."]


def test_narrow_columns_give_whole_sentences(read, make_pdf):
    lines = "One of the closest|aides of Mr Brown, Ed|Balls, said that the|"
    lines += "board of Manchester|United had met in West|Yorkshire last July."
    page = "".join(at(60 + 160 * (n // 3), 700 - 13 * (n % 3), line) for n, line in enumerate(lines.split("|")))
    assert paragraphs(read("a.pdf", make_pdf([page]))) == [lines.replace("|", " ")]


def test_a_tightly_set_line_keeps_its_spaces(read, make_pdf):
    page = "BT /F 11 Tf 60 700 Td -1.3 Tw [(said the) -120 (banker) -120 (Daniel Moreno)] TJ ET"
    assert paragraphs(read("a.pdf", make_pdf([page]))) == ["said the banker Daniel Moreno"]


def test_copies_of_a_page_are_each_read_whole(read, make_pdf):
    lines = [f"and {letter * 5} more" for letter in "abcdefgh"]
    assert paragraphs(read("a.pdf", make_pdf([lines] * 3))) == [" ".join(lines * 3)]


def test_a_filled_form_gives_its_values_and_comments(read, make_pdf):
    def field(name, y, value):
        return f"<< /Subtype /Widget /FT /Tx /T ({name}) /V ({value}) /DA (/F 11 Tf) /Rect [150 {y} 300 {y + 16}] >>"

    notes = [field("b", 656, "Pellam Foods"), field("a", 696, "Inés Muñoz"), field("c", 616, "")]
    notes.append("<< /Subtype /Text /Rect [0 0 9 9] /Contents (Ask Helena Quist) >>")
    pdf = make_pdf([at(60, 700, "Applicant") + at(60, 660, "Employer")], annotations=notes)
    assert paragraphs(read("a.pdf", pdf)) == ["Applicant", "Inés Muñoz", "Employer", "Pellam Foods", "Ask Helena Quist"]


def test_attached_files_are_documents(read, make_pdf):
    pdf = pypdfium2.PdfDocument(make_pdf([["See the annexes."]]))
    pdf.new_attachment("nota.txt").set_data("Inés se fue.".encode())
    pdf.new_attachment("report.pdf").set_data(make_pdf([["Thanks"]]))
    pdf.save(file := io.BytesIO())
    texts = {d.id: d.text for d in read("a.pdf", file.getvalue())}
    assert texts == {"a.pdf": "See the annexes.", "a.pdf/nota.txt": "Inés se fue.", "a.pdf/report.pdf": "Thanks"}


def test_too_many_pages_are_refused_and_blank_ones_are_called_so(read, make_pdf):
    assert "limit of 20,000 pages" in read("a.pdf", make_pdf([""] * 20_001))[0].reason
    assert read("a.pdf", make_pdf(["", ""]))[0].reason == "its pages are blank"


IMAGE = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q "
LOGO = IMAGE.replace("595 0 0 842", "60 0 0 40")
BODY = "".join(at(75, 600 - 14 * n, PROSE) for n in range(4))


@pytest.mark.parametrize(
    ("page", "is_scan", "has_ocr_layer"),
    [
        pytest.param(IMAGE + at(400, 20, "ACME-000001"), True, False, id="Bates number"),
        pytest.param(IMAGE + at(200, 400, "Exhibit 12: CONFIDENTIAL"), True, False, id="watermark"),
        pytest.param(IMAGE + "".join(at(60, 14 * n, PROSE) for n in range(1, 6)), True, False, id="long notice"),
        pytest.param("".join(f"{4 * n} 400 2 9 re f " for n in range(120)), True, False, id="outlines"),
        pytest.param(at(75, 600, "\\016\\017\\020\\021" * 20), True, False, id="font with no characters"),
        pytest.param(IMAGE + BODY, False, False, id="text on a background"),
        pytest.param(IMAGE + "3 Tr " + at(75, 600, PROSE), False, True, id="earlier OCR"),
        pytest.param(LOGO + at(75, 600, "Yours, Helena Quist"), False, False, id="short letter"),
    ],
)
def test_which_pages_are_scans(tmp_path, make_pdf, page, is_scan, has_ocr_layer):
    (path := tmp_path / "a.pdf").write_bytes(make_pdf([page]))
    _, found = pdf_pages.contents(path)
    assert (found.is_scan, found.has_ocr_layer) == (is_scan, has_ocr_layer)


PLACES = st.floats(0, 600)


@given(st.lists(st.tuples(st.text("abAB", min_size=1, max_size=5), PLACES, PLACES, st.floats(0, 30)), max_size=25))
def test_no_layout_loses_or_reorders_a_word(placed):
    words = [Word(text, x, x + size * len(text) / 2, y, size) for text, x, y, size in placed]
    assert re.findall(r"\w+", mend([arrange(words)])[0]) == [word.text for word in words]
