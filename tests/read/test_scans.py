"""Scans of a line or two, since OCR is slow."""

import io
import json
import os
import re
import sqlite3
import struct
import sys
import zipfile
import zlib
from contextlib import closing
from email.message import EmailMessage
from operator import length_hint
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

import samewho
from samewho.read import recognition
from samewho.read.inputs import Reader
from samewho.read.isolation import isolated
from samewho.read.printed_lines import mend
from samewho.read.scan_layout import Line, text_of

pytestmark = pytest.mark.slow

ENGLISH, SPANISH = "Helena Quist left Corriston Bank.", "¿Vio Inés Muñoz a Raúl Agüero?"


@pytest.fixture(scope="session")
def picture(make_pdf):
    def draw(line):
        page = pypdfium2.PdfDocument(make_pdf([[line]]))[0].render(200 / 72, grayscale=True)
        return Image.fromarray(page.to_numpy()[180:320, 130:730].copy())

    return draw


def saved(image, format, **options):
    image.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


@pytest.fixture(scope="session")
def scanned_pdf(make_pdf, picture):
    """A typed page, and then a scanned one with a Bates number."""
    image = picture(ENGLISH)
    drawn = f"BI /W {image.width} /H {image.height} /BPC 8 /CS /G /F /AHx ID {image.tobytes().hex()}> EI"
    stamp = "BT /F 9 Tf 400 20 Td (ACME-000002) Tj ET"
    return make_pdf([["Dear Sir."], f"q 560 0 0 131 10 500 cm {drawn} Q {stamp}"])


@pytest.fixture
def pages_read(monkeypatch):
    """The number of each page that goes to OCR in this process."""
    pages, recognise = [], recognition.recognise
    monkeypatch.setattr(recognition, "recognise", lambda task: pages.append(task[0][1]) or recognise(task))
    return pages


def test_a_stamped_page_is_read_and_marked(read, scanned_pdf):
    [found] = read("a.pdf", scanned_pdf)
    assert found.text.split() == f"Dear Sir. {ENGLISH} ACME-000002".split()
    assert (found.metadata["ocr_pages"], found.page_at(found.text.index("Helena"))) == ([2], 2)


def test_a_tiff_gives_each_page_whichever_way_it_lies(read, picture):
    pages = [picture(SPANISH).rotate(90, expand=True), Image.new("1", (200, 200), 1), picture(ENGLISH).rotate(180)]
    [found] = read(
        "a.tif", saved(picture(ENGLISH).rotate(270, expand=True), "TIFF", save_all=True, append_images=pages)
    )
    assert found.text.split() == f"{ENGLISH} {SPANISH} {ENGLISH}".split()
    assert (found.metadata["ocr_pages"], found.page_at(found.text.index("Inés"))) == ([1, 2, 4], 2)


def test_images_as_people_save_them(read, picture):
    page, mirrored = picture(SPANISH), Image.Exif()
    mirrored[0x0112] = 5
    files = {
        "phone.JPG": saved(page.transpose(Image.Transpose.TRANSPOSE), "JPEG", exif=mirrored),
        "print.jpeg": saved(page.convert("CMYK"), "JPEG"),
        "clear.png": saved(Image.merge("LA", [Image.new("L", page.size), ImageOps.invert(page)]), "PNG"),
        "deep.png": saved(Image.fromarray(np.asarray(page).astype(np.uint16) * 200 + 9000), "PNG"),
        "fax": saved(page.resize((600, 70)).point(lambda v: 255 * (v > 170), "1"), "TIFF", dpi=(200, 100)),
    }
    for name, content in files.items():
        [found] = read(name, content)
        assert (name, "Inés Muñoz" in found.text) == (name, True)


def test_copies_in_an_archive_and_in_mail_are_read_once(read, picture, pages_read):
    png, mail = saved(picture(ENGLISH), "PNG"), EmailMessage()
    mail.set_content("See this.")
    mail.add_attachment(png, "image", "png", filename="scan.png")
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in {"a.png": png, "b.txt": "Thanks", "c.eml": mail.as_bytes()}.items():
            archive.writestr(name, content)
    found = [(d.id.removeprefix("z.zip/"), d.text) for d in read("z.zip", file.getvalue())]
    assert found == [("a.png", ENGLISH), ("b.txt", "Thanks"), ("c.eml", "See this."), ("c.eml/scan.png", ENGLISH)]
    assert pages_read == [1]


def test_what_cannot_be_read_says_why(read, picture):
    png = saved(picture(ENGLISH), "PNG")
    header = b"IHDR" + struct.pack(">II", 40_000, 40_000) + png[24:29]
    huge = png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]
    assert "limit of 250,000,000 pixels" in read("a.png", huge)[0].reason
    assert "truncated" in read("a.png", png[: len(png) // 2])[0].reason
    assert "not a PNG, JPEG or TIFF" in read("a.png", "Thanks")[0].reason


def test_too_many_scanned_pages_are_refused_before_any_is_read(read, make_pdf, pages_read):
    assert "limit of 5,000 scanned pages" in read("a.pdf", make_pdf([None] * 5001))[0].reason
    assert not pages_read


def test_a_page_that_cannot_be_drawn_costs_no_other(read, make_pdf):
    huge = "BI /W 20000 /H 20000 /BPC 1 /CS /G /F /AHx ID 00> EI"
    kept, skipped = read("a.pdf", make_pdf([huge, ["Thanks"], None]))
    assert (kept.text, skipped.source) == ("Thanks", "a.pdf, page 1")
    assert "pixels" in skipped.reason


def test_a_crash_of_ocr_costs_only_the_scan(read, picture, monkeypatch):
    monkeypatch.setattr(recognition, "isolated", lambda *_: isolated(os.abort))
    Path("b.txt").write_text("Thanks")
    picture(ENGLISH).save("a.png")
    skipped, kept = Reader([Path()])
    assert (skipped.source, "crashed" in skipped.reason, kept.text) == ("a.png", True, "Thanks")


def test_the_texts_after_a_scan_do_not_pile_up(tmp_path, picture):
    picture(ENGLISH).save(tmp_path / "a.png")
    texts = iter([tmp_path / "a.png", *["x" * 100_000] * 500])
    reader = Reader(texts)
    # As the workers do, this takes several tasks before it gives a result.
    reader.recognition.map = lambda function, tasks: map(function, list(tasks))
    found = iter(reader)
    assert next(found).text == ENGLISH
    assert length_hint(texts) > 400
    assert len(list(found)) == 500


def test_a_store_keeps_each_page_until_its_document_is_removed(tmp_path, picture, pages_read):
    (folder := tmp_path / "in").mkdir()
    picture(ENGLISH).save(folder / "a.png")
    Image.radial_gradient("L").save(folder / "photo.jpg")
    with samewho.resolve(folder, tmp_path / "s.db", jobs=1) as corpus:
        (folder / "a.png").rename(folder / "b.png")
        [photo] = corpus.add(folder, jobs=1).skipped
        assert (Path(photo.source).name, photo.reason) == ("photo.jpg", "OCR finds no text in it, as in a photograph")
        assert {d.text for d in corpus.documents} == {ENGLISH}
        assert len(pages_read) == 2
        corpus.remove([d.id for d in corpus.documents])
    assert b"Corriston" not in (tmp_path / "s.db").read_bytes()


def test_without_ocr_a_scan_is_named_and_is_read_once_ocr_is_there(tmp_path, monkeypatch, scanned_pdf, picture):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.pdf").write_bytes(scanned_pdf)
    picture(SPANISH).save(folder / "b.png")
    with samewho.resolve("Thanks", tmp_path / "s.db", jobs=1) as corpus:
        with monkeypatch.context() as patch:
            patch.setitem(sys.modules, "rapidocr", None)
            skipped = corpus.add(folder).skipped
        assert [Path(each.source).name for each in skipped] == ["a.pdf, page 2", "b.png"]
        assert all(each.reason.endswith("run: pip install 'samewho[ocr]'") for each in skipped)
        report = corpus.add(folder)
        assert (report.added, report.updated, report.skipped) == (1, 1, [])


def test_a_stamp_that_the_first_release_stored_is_read_again(tmp_path, scanned_pdf):
    (path := tmp_path / "a.pdf").write_bytes(scanned_pdf)
    samewho.resolve(path, tmp_path / "s.db").close()
    with closing(sqlite3.connect(tmp_path / "s.db")) as db, db:
        metadata = json.loads(db.execute("SELECT metadata FROM documents").fetchone()[0])
        old = json.dumps({"page_starts": [0, 11], "sha256": metadata["sha256"]})
        db.execute("UPDATE documents SET text = ?, metadata = ?, digest = x'00'", ("Dear Sir.\n\nACME-000002", old))
    with samewho.resolve(path, tmp_path / "s.db") as corpus:
        assert ENGLISH in corpus.documents[0].text


def test_workers_give_what_one_process_gives(tmp_path, picture, monkeypatch):
    (folder := tmp_path / "in").mkdir()
    first, *others = (picture(f"Helena Quist paid {n} euros.") for n in range(5))
    first.save(folder / "a.tif", save_all=True, append_images=others)
    (folder / "b.txt").write_text("Thanks")
    picture(SPANISH).save(folder / "c.png")
    alone = [(d.id, d.text, d.metadata) for d in Reader([folder])]
    monkeypatch.setattr(recognition, "isolated", None)  # Only a worker can do the OCR now.
    with samewho.resolve(folder, tmp_path / "s.db", jobs=2) as corpus:
        assert [(d.id, d.text, d.metadata) for d in corpus.documents] == alone
    assert len(alone) == 3


def lines_at(left, top, texts):
    return [Line(text, left, left + 14 * len(text), top + 40 * n, 40) for n, text in enumerate(texts)]


def test_columns_are_read_in_turn_and_a_table_by_its_rows():
    left = ["One of the closest", "aides of Mr Brown,", "the banker Ed Balls,", "said that Manchester"]
    right = ["United had met in", "secret to talk of the", "sale of its ground in", "West Yorkshire."]
    lines = [*lines_at(0, 0, ["A headline that spans both of the columns"]), *lines_at(0, 90, left)]
    lines += lines_at(330, 90, right)
    assert mend([text_of(lines[::-1])])[0] == f"{lines[0].text}\n\n{' '.join(left + right)}"
    names, firms = ["Daniel Moreno", "Ravi Menzies", "Helena Quist"], ["Corriston Bank", "Pellam Foods", "Acme Steel"]
    cells = mend([text_of(lines_at(0, 0, names) + lines_at(330, 0, firms))])[0].split("\n\n")
    assert cells == [cell for row in zip(names, firms, strict=True) for cell in row]


@given(st.lists(st.tuples(st.sampled_from(["a b c", "A b", "B"]), st.integers(0, 3), st.integers(0, 300)), max_size=30))
def test_no_layout_loses_or_repeats_a_line(placed):
    lines = [Line(f"{text} w{n}", 90 * x, 90 * x + 20 * len(text), y, 20) for n, (text, x, y) in enumerate(placed)]
    assert sorted(map(int, re.findall(r"w(\d+)", text_of(lines)))) == list(range(len(lines)))
