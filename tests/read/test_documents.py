import io
import json
import sqlite3
import subprocess
import sys
from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

import samewho
from samewho.core import Document
from samewho.read.inputs import Reader
from samewho.read.printed_lines import mend

PARAGRAPHS = [
    "Inés Olabarri, the mayor of Valdemirra, resigned on Monday after a long dispute over the €4 million dam.",
    "She told the council that her decision was final, and that she would not stand again at the next election.",
    "Her deputy, Iker Quintas, takes over until the spring, when the town is due to vote on the whole scheme.",
]
STORY = "\n\n".join(PARAGRAPHS)
FRENCH = "Le président a reçu hier les représentants des syndicats pour discuter de la réforme des retraites."


def web_page(charset="utf-8"):
    return f"""<!DOCTYPE html><html><head><meta charset="{charset}"><title>Mayor resigns</title>
    <meta property="article:published_time" content="2019-03-04T10:00:00Z">
    <link rel="canonical" href="https://example.org/mayor"><script>var tracker = 1;</script></head>
    <body><nav><a href="/">Home</a> <a href="/sport">Sport</a></nav>
    <article>{"".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)}</article>
    <footer>All rights reserved.</footer></body></html>"""


@pytest.mark.parametrize(
    ("declared", "actual"),
    [
        ("utf-8", "utf-8"),
        ("iso-8859-15", "iso-8859-15"),
        ("iso-8859-1", "cp1252"),
        ("iso-8859-15", "utf-8"),
        ("utf-8", "cp1252"),
        ("utf-8", "utf-16"),
        ("no-such", "utf-8"),
    ],
)
def test_a_page_gives_its_article_whatever_its_charset(read, declared, actual):
    (page,) = read("a.HTM", web_page(declared).encode(actual))
    assert page.text == STORY
    about = {key: page.metadata[key] for key in ("title", "date", "url")}
    assert about == {"title": "Mayor resigns", "date": "2019-03-04", "url": "https://example.org/mayor"}


def test_a_short_fragment_is_kept_and_an_empty_page_is_named(read):
    assert read("a.html", "<p>Inés Olabarri resigned.</p>")[0].text == "Inés Olabarri resigned."
    assert "no text" in read("a.html", "<html><body><script>draw()</script></body></html>")[0].reason


def crawl(responses, gzip=True):
    stream = io.BytesIO()
    writer = WARCWriter(stream, gzip=gzip)
    for path, status, kind, body in responses:
        headers = StatusAndHeaders(status, [("Content-Type", kind)], protocol="HTTP/1.1")
        record = writer.create_warc_record(
            f"https://example.org/{path}", "response", io.BytesIO(body), len(body), http_headers=headers
        )
        writer.write_record(record)
    return stream.getvalue()


def test_a_web_archive_gives_its_pages(read, make_pdf):
    page = ("a", "200 OK", "text/html; charset=ISO-8859-15", web_page().encode("iso-8859-15"))
    responses = [
        page,
        ("logo", "200 OK", "image/png", b"\x89PNG"),
        ("gone", "404 Not Found", "text/html", b"<p>Not found</p>"),
        ("bad", "200 OK", "application/pdf", b"%PDF-1.4"),
        ("b", "200 OK", "application/pdf", make_pdf([["Thanks"]])),
        page,
    ]
    first, bad, pdf, again = read("c.warc.gz", crawl(responses))
    assert (first.id, again.id) == ("c.warc.gz/https://example.org/a", "c.warc.gz/https://example.org/a:2")
    assert (first.text, pdf.text, first.metadata["url"]) == (STORY, "Thanks", "https://example.org/a")
    assert bad.source == "c.warc.gz/https://example.org/bad"
    whole, cut = read("c.warc", crawl([page, page], gzip=False)[:-200])
    assert whole.text == STORY
    assert "could not be read to its end" in cut.reason


def test_a_pdf_is_mended_and_keeps_its_pages(read, make_pdf):
    pages = [
        [
            "THE DAM",
            "The council of Valdemirra met on Monday to hear the re-",
            "port of its engineer, who was introduced by Zoë Marchetti-",
            "Oyelaran and who spoke for an hour about the work of Inés",
            "Olabarri.",
            "Nobody asked a question, and the meeting was closed by Iker",
            "1",
        ],
        ["Quintas at noon."],
    ]
    (found,) = read("a.pdf", make_pdf(pages))
    assert found.text == (
        "THE DAM\n\nThe council of Valdemirra met on Monday to hear the report of its engineer, who was introduced by "
        "Zoë Marchetti-Oyelaran and who spoke for an hour about the work of Inés Olabarri.\n\n"
        "Nobody asked a question, and the meeting was closed by Iker Quintas at noon."
    )
    assert [found.page_at(found.text.index(word)) for word in ("THE", "Iker", "Quintas")] == [1, 1, 2]
    assert (found.metadata["title"], found.metadata["date"]) == ("Annual report", "2019-03-04")


def test_a_running_head_does_not_cut_a_sentence():
    pages = ["\n".join([f"Annual report, page {n}", *(f"and {c * n} more" for c in "abcdefg")]) for n in (1, 2, 3)]
    text, _ = mend(pages)
    assert text.count("Annual report") == 1
    assert "and g more and aa more" in text


@pytest.mark.parametrize("printed", ["Jos´e Mar´ıa Le´on Mu˜noz", "Jose´ Marı´a Leo´n Mun˜oz"])
def test_loose_accents_are_put_back(printed):
    assert mend([printed])[0] == "José María León Muñoz"


def test_a_list_of_names_stays_a_list():
    names = ["Inés Olabarri Quintas de Mirra", "Zoë Marchetti-Oyelaran Smith", "Cornelius Dravenport Tallis"]
    assert mend(["\r\n".join(names[1:])])[0] == "\n\n".join(names[1:])


@given(st.lists(st.text("abC -\n\ufffe.", max_size=60), max_size=2))
def test_mending_keeps_each_letter_on_its_page(pages):
    text, starts = mend(pages)
    for page, start, end in zip(pages, starts, [*starts[1:], len(text)], strict=False):
        assert list(filter(str.isalpha, text[start:end])) == list(filter(str.isalpha, page))


def test_a_pdf_that_cannot_be_read_says_why(read, make_pdf):
    assert "encrypted" in read("a.pdf", make_pdf([["Secret"]], encrypted=True))[0].reason
    assert "broken, or not PDF" in read("a.pdf", make_pdf([["Thanks"]])[:60])[0].reason


def test_a_word_document_gives_what_its_reader_sees(read):
    document, stream = docx.Document(), io.BytesIO()
    document.core_properties.title = "Minutes"
    document.add_paragraph(PARAGRAPHS[0])
    document.add_table(1, 2).cell(0, 1).text = "In a cell"
    paragraph = document.add_paragraph("Signed by ")._p
    paragraph.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>nobody</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>Iker</w:t></w:r></w:ins>"))
    document.save(stream)
    (found,) = read("a.docx", stream.getvalue())
    assert (found.text, found.metadata["title"]) == (f"{PARAGRAPHS[0]}\n\nIn a cell\n\nSigned by Iker", "Minutes")
    assert "broken, or not DOCX" in read("a.docx", stream.getvalue()[:500])[0].reason
    assert "encrypted" in read("a.docx", b"\xd0\xcf\x11\xe0" + bytes(500))[0].reason


def test_conll_files_give_their_text_and_on_request_their_mentions(read):
    rows = [("Inés", "(e1--1", "(1"), ("Olabarri", "e1)", "1)"), ("left", "", "-")]
    conllu = "".join(
        f"{n}\t{w}" + "\t_" * 7 + f"\t{(e and f'Entity={e}') or '_'}\n" for n, (w, e, _) in enumerate(rows, 1)
    )
    conll = "#begin document (d); part 000\n" + "".join(f"d 0 0 {w} X {c}\n" for w, _, c in rows) + "#end document\n"
    for name, content, id in (("a.conllu", conllu, "a.conllu"), ("d.v4_gold_conll", conll, "d")):
        (plain,), (given,) = read(name, content), read(name, content, given_mentions=True)
        assert (plain.id, plain.text, plain.mentions) == (id, "Inés Olabarri left", ())
        assert [(m.start, m.end) for m in given.mentions] == [(0, 13)]


def test_an_unchanged_file_is_not_extracted_again(read):
    (first,) = read("a.html", web_page())
    stored = Document(id=first.id, text="From the store", metadata=first.metadata)
    for content, text in ((web_page(), "From the store"), (web_page() + "\n", STORY)):
        Path("a.html").write_text(content, encoding="utf-8")
        reader = Reader([Path("a.html")])
        reader.recall = {stored.id: stored}.get
        assert [d.text for d in reader] == [text]


def test_a_library_is_loaded_only_for_its_files_and_named_when_missing(tmp_path):
    for name in ("a.txt", "b.pdf", "c.warc"):
        (tmp_path / name).write_text("Thanks")
    code = """if True:
        import pathlib, sys
        sys.modules.update(pypdfium2=None, warcio=None)
        from samewho.read.inputs import Reader
        print(*Reader([pathlib.Path()]), {"trafilatura", "docx", "openpyxl"} & set(sys.modules), sep="\\n")"""
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    text, pdf, warc, loaded = done.stdout.splitlines()
    assert "Thanks" in text
    assert pdf == "b.pdf: reading it needs the package pypdfium2; run: pip install 'samewho[pdf]'"
    assert warc.endswith("pip install 'samewho[html]'")
    assert loaded == "set()"


def test_a_mixed_folder_from_files_to_pages_and_reasons(cli, tmp_path, make_pdf):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.pdf").write_bytes(make_pdf([["Nothing happened."], ["Ilse Varnhagen resigned."]]))
    (folder / "b.txt").write_text(FRENCH, encoding="utf-8")
    (folder / "c.txt").write_text("Merci beaucoup")
    (folder / "scan.pdf").write_bytes(make_pdf([None]))

    done = cli("resolve", "in", "--strict", "--jobs", 1, cwd=tmp_path)

    assert done.returncode == 1
    assert "skipped in/b.txt: it is in French" in done.stderr
    assert "--strict" in done.stderr.splitlines()[-1]
    with samewho.open(tmp_path / "samewho.db") as corpus:
        corpus.export(tmp_path / "out.jsonl")
    pdf, short = map(json.loads, (tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines())
    assert (pdf["source"], pdf["mentions"][-1]["page"]) == (str((folder / "a.pdf").resolve()), 2)
    assert short["text"] == "Merci beaucoup"
    connection = sqlite3.connect(tmp_path / "samewho.db")
    assert {row[0] for row in connection.execute("SELECT source FROM skipped")} == {"in/b.txt", "in/scan.pdf"}
    connection.close()
