import io
import re
import zipfile
from pathlib import Path

import docx
import odfdo
import pptx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI

import samewho
from samewho.read.inputs import Reader

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
DRAWING = 'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"'


def saved(document):
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def paragraphs(document):
    return document.text.split("\n\n")


@pytest.fixture(scope="module")
def minutes():
    document = docx.Document()
    run = document.add_paragraph().add_run("Inés Olabarri signed.")
    document.add_comment(run, "Ask Tobias Wrenfield.", author="Iker Quintas")
    for section in (document.sections[0], document.add_section()):
        section.header.is_linked_to_previous = False
        section.header.paragraphs[0].text = "From the desk of Helena Quist"
    document.sections[0].footer.paragraphs[0].text = "Pellam Foods"
    return saved(document)


MINUTES = [
    "Inés Olabarri signed.",
    "From the desk of Helena Quist",
    "Pellam Foods",
    "Iker Quintas: Ask Tobias Wrenfield.",
]


@pytest.mark.parametrize("name", ["a.docx", "a.doc", "a.rtf", "Letter to Mr. Okoro"])
def test_a_word_document_gives_its_header_once_its_footer_and_its_comments(read, minutes, name):
    (found,) = read(name, minutes)
    assert paragraphs(found) == MINUTES


def test_a_word_document_may_be_strict_or_have_macros(read, minutes, strict, repacked):
    assert paragraphs(read("a.docx", strict(minutes))[0]) == MINUTES
    usual = b"openxmlformats-officedocument.wordprocessingml.document.main"
    with_macros = repacked(minutes, lambda _, part: part.replace(usual, b"ms-word.document.macroEnabled.main"))
    assert paragraphs(read("a.docm", with_macros)[0]) == MINUTES


def test_a_document_in_an_archive_is_read(read, minutes):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("a.docx", minutes)
    (found,) = read("a.zip", stream.getvalue())
    assert (found.id, paragraphs(found)) == ("a.zip/a.docx", MINUTES)


def test_a_file_inside_a_document_is_read_or_named(read, minutes):
    document = docx.Document()
    for name, kind, content in (("a.docx", "package", minutes), ("b.bin", "oleObject", b"\0")):
        part = docx.opc.part.Part(PackURI(f"/word/embeddings/{name}"), "application/octet-stream", content)
        document.part.relate_to(part, f"{RELATIONSHIPS}/{kind}")
    outer, inner, skipped = read("a.docx", saved(document))
    assert (outer.text, inner.id, paragraphs(inner), skipped.source) == ("", "a.docx/a.docx", MINUTES, "a.docx/b.bin")
    with samewho.resolve(Path("a.docx"), jobs=1) as corpus:
        assert (corpus.remove("a.docx"), corpus.skipped) == (2, [])


def test_xml_over_the_limit_is_refused_before_it_is_parsed(read):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as package:
        package.writestr("word/media/image.bin", bytes(2_000_000))
        package.writestr("word/document.xml", "")
        package.getinfo("word/document.xml").file_size = 201_000_000
    assert "the limit of 200 MB" in read("a.docx", stream.getvalue())[0].reason


def attach(holder, name, kind, xml):
    holder.relate_to(Part(PackURI(f"/ppt/{name}.xml"), "application/xml", holder.package, xml.encode()), kind)


@pytest.fixture(scope="module")
def talk():
    slides = pptx.Presentation()
    slides.core_properties.title = "Our board"
    first, _, last = (slides.slides.add_slide(slides.slide_layouts[layout]) for layout in (1, 6, 6))
    first.shapes.title.text = "Corriston Bank"
    first.placeholders[1].text = "Inés Olabarri\nIker Quintas"
    first.notes_slide.notes_text_frame.text = "Thank Helena Quist."
    last.shapes.add_table(1, 2, 0, 0, 9, 9).table.cell(0, 1).text = "Ravi Menzies"
    last.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "Pellam Foods"
    sales = CategoryChartData()
    sales.categories = ["Leeds"]
    sales.add_series("Sales", [12.5])
    last.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 9, 9, sales)
    box = f"<model {DRAWING}><pt><t><a:p><a:r><a:t>Daniel Moreno</a:t></a:r></a:p></t></pt></model>"
    attach(last.part, "diagram", f"{RELATIONSHIPS}/diagramData", box)
    attach(slides.part, "authors", f"{RELATIONSHIPS}/commentAuthors", '<list><cmAuthor id="0" name="Ana"/></list>')
    attach(last.part, "old", f"{RELATIONSHIPS}/comments", '<cmLst><cm authorId="0"><text>Who?</text></cm></cmLst>')
    body = "<txBody><a:p><a:r><a:t>{}</a:t></a:r></a:p></txBody>"
    reply = f'<replyLst><reply authorId="0">{body.format("Yes.")}</reply></replyLst>'
    new = f'<cmLst {DRAWING}><cm authorId="1">{reply}{body.format("Sure?")}</cm></cmLst>'
    attach(last.part, "new", "http://schemas.microsoft.com/office/2018/10/relationships/comments", new)
    return saved(slides)


def test_a_presentation_gives_all_its_text_slide_by_slide(read, talk, strict):
    for name, content in (("a.pptx", talk), ("a.ppsx", strict(talk)), ("talk", talk)):
        (found,) = read(name, content)
        assert paragraphs(found) == [
            *("Corriston Bank", "Inés Olabarri", "Iker Quintas", "Thank Helena Quist.", "Ravi Menzies"),
            *("Pellam Foods", "Daniel Moreno", "Sales", "Leeds", "Ana: Who?", "Sure?", "Ana: Yes."),
        ]
        assert [found.page_at(found.text.index(word)) for word in ("Corriston", "Quist", "Ravi")] == [1, 1, 3]
        assert found.metadata["title"] == "Our board"


def test_a_file_with_no_text_or_a_cut_one_says_so(read, talk):
    assert "has no text" in read("a.pptx", saved(pptx.Presentation()))[0].reason
    assert "broken, or not PPTX" in read("a.pptx", talk[:9000])[0].reason
    assert "save it as PPTX" in read("a.ppt", b"\xd0\xcf\x11\xe0")[0].reason


@pytest.fixture(scope="module")
def letter():
    document = odfdo.Document("text")
    document.meta.title = "Letter"
    document.body.clear()
    document.body.append(odfdo.Header(1, "The dam"))
    document.body.append(paragraph := odfdo.Paragraph("Inés Olabarri signed\tfor Pellam Foods."))
    paragraph.insert_note(after="Inés", note_id="n", citation="1", body="The mayor.")
    paragraph.insert_annotation(after="Pellam", body="Ask Tobias Wrenfield.", creator="Iker Quintas")
    paragraph.set_span("bold", regex="Olab")
    document.body.append(table := odfdo.Table("Board"))
    table.set_values([["Ravi Menzies", "Corriston Bank"]])
    deleted = "<text:changed-region><text:deletion><text:p>Nobody</text:p></text:deletion></text:changed-region>"
    document.body.append(odfdo.Element.from_tag(f"<text:tracked-changes>{deleted}</text:tracked-changes>"))
    header = odfdo.Element.from_tag("<style:header><text:p>Helena Quist</text:p></style:header>")
    document.styles.get_elements("//style:master-page")[0].append(header)
    return saved(document)


@pytest.mark.parametrize("name", ["a.odt", "letter"])
def test_an_open_document_keeps_notes_and_comments_out_of_its_sentences(read, letter, name):
    (found,) = read(name, letter)
    assert paragraphs(found) == [
        *("The dam", "Inés Olabarri signed\tfor Pellam Foods.", "The mayor.", "Iker Quintas: Ask Tobias Wrenfield."),
        *("Ravi Menzies", "Corriston Bank", "Helena Quist"),
    ]
    assert found.metadata["title"] == "Letter"


def test_an_open_document_with_a_password_says_so(read, letter, repacked):
    locked = repacked(letter, lambda name, part: b"<manifest:encryption-data/>" if "manifest.xml" in name else part)
    assert read("a.odt", locked)[0].reason.startswith("encrypted")


def test_an_open_presentation_gives_its_slides(read):
    document = odfdo.Document("presentation")
    document.body.clear()
    document.body.append(page := odfdo.DrawPage("first"))
    page.append(odfdo.Frame.text_frame(["Inés Olabarri", "Iker Quintas"]))
    assert paragraphs(read("a.odp", saved(document))[0]) == ["Inés Olabarri", "Iker Quintas"]


RTF = (
    rb"{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fcharset0 Times;}{\f1\fcharset238 Times CE;}}"
    rb"{\info{\author Nobody}}\headery720{\headerl Helena Quist\par}{\headerr Helena Quist\par}"
    rb"In\'e9s{\footnote\pard {\f1 Wa\'b3\'easa} agreed.} Olabarri {\deleted\revauthdel1 never }wrote to "
    rb'{\field{\*\fldinst{HYPERLINK "https://example.org/a"}}{\fldrslt{\ul Iker}}} and to '
    rb'{\field{\*\fldinst{HYPERLINK "https://example.org/b"}}{\fldrslt{\ul Zo\u235?}}}'
    rb"{\*\atnauthor Ana}{\*\annotation{\*\atnref 1}Ask Tobias.}{\pict\pngblip\bin3 }{}}"
    rb" \u-10179?\u-8704?\line \{sic\}\par"
    rb"\trowd\cellx900\cellx1800 Ravi Menzies\cell Pellam Foods\cell\row"
    rb"{\shp{\*\shpinst{\shptxt In a box\par}}{\shprslt In a box\par}}}"
)


@pytest.mark.parametrize("name", ["a.rtf", "a.doc", "a.txt"])
def test_rich_text_gives_what_its_reader_sees(read, name):
    (found,) = read(name, RTF)
    assert paragraphs(found) == [
        *("Inés Olabarri wrote to Iker and to Zoë 😀\n{sic}", "Ravi Menzies", "Pellam Foods"),
        *("Helena Quist", "Wałęsa agreed.", "Ask Tobias.", "In a box"),
    ]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig"])
def test_rich_text_may_have_bare_accents_or_be_plain_text(read, encoding):
    text = "Inés Muñoz llegó ayer."
    assert read("a.rtf", f"{{\\rtf1 {text}}}\r\n".encode(encoding))[0].text == text
    assert read("a.rtf", text.encode(encoding))[0].text == text


def test_rich_text_that_is_cut_keeps_its_start_and_says_so(read):
    kept, skipped = read("a.rtf", RTF[: RTF.index(b"wrote")])
    assert paragraphs(kept)[0] == "Inés Olabarri"
    assert "get a whole copy" in skipped.reason


WORDS = st.text("aé{}\\|Ж", min_size=1, max_size=5)


@given(st.lists(st.tuples(st.sampled_from(["", r"\b ", r"\footnote ", r"\footerf "]), WORDS), min_size=1, max_size=6))
def test_rich_text_loses_no_word(tmp_path_factory, groups):
    def escaped(word):
        return re.sub(r"[^\0-\x7f]", lambda letter: f"\\u{ord(letter[0])}?", re.sub(r"[{}\\]", r"\\\g<0>", word))

    path = Path(tmp_path_factory.getbasetemp(), "any.rtf")
    path.write_text("{\\rtf1 " + "".join(f"{{{kind}{escaped(word)}}}\\par " for kind, word in groups) + "}")
    (found,) = Reader([path])
    assert set(paragraphs(found)) == {word for _, word in groups}
