"""The share of the names found in 50 news articles that are still found in scans of them.

Each article is set on an A4 page in 11 points, in turn in Times and Helvetica, and in one column or two. The page is
drawn at 200 dpi, tilted by up to 1.5 degrees, blurred, given noise, and saved as a JPEG inside a PDF.
SCRATCH keeps the scans and the text that OCR read in them, so a second run only finds the names again.
"""

import argparse
import ctypes
import gzip
import io
import json
import random
import re
import textwrap
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pypdfium2
from PIL import Image, ImageFilter
from pypdfium2 import raw

import samewho
from samewho.read.inputs import Reader

CORPORA = {"en": "bbc2225", "es": "es_cess_esp"}
ARTICLES = 25
# In characters: a short article, which fills about half a page.
SHORTEST, LONGEST = 1000, 1800
DPI, TILT, BLUR, NOISE, QUALITY = 200, 1.5, 0.8, 10, 60
A4, MARGIN, SIZE, LEADING = (595, 842), 60, 11, 14


def articles(data: Path, lang: str) -> list[str]:
    """The standard fonts of PDF have only the characters of Windows-1252."""
    with gzip.open(data / "bulk" / f"{CORPORA[lang]}.jsonl.gz", "rt", encoding="utf-8") as lines:
        texts = sorted({json.loads(line)["text"].strip() for line in lines})
    printable = (text for text in texts if len(text.encode("cp1252", "ignore")) == len(text))
    return random.Random(0).sample([text for text in printable if SHORTEST <= len(text) <= LONGEST], ARTICLES)


def printed(text: str, font: bytes, columns: int) -> Image.Image:
    paragraphs = [textwrap.wrap(paragraph, 88 // columns - 2) for paragraph in text.splitlines() if paragraph.strip()]
    lines = [line for paragraph in paragraphs for line in (*paragraph, "")]
    rows = -(-len(lines) // columns)
    pdf = pypdfium2.PdfDocument.new()
    page = pdf.new_page(*A4)
    for n, line in enumerate(lines):
        if line:
            words = raw.FPDFPageObj_NewTextObj(pdf, font, SIZE)
            raw.FPDFText_SetText(words, (ctypes.c_ushort * (len(line) + 1))(*map(ord, line)))
            left, baseline = MARGIN + n // rows * (A4[0] / 2 - MARGIN + 10), A4[1] - MARGIN - n % rows * LEADING
            raw.FPDFPageObj_Transform(words, 1, 0, 0, 1, left, baseline)
            raw.FPDFPage_InsertObject(page, words)
    return Image.fromarray(page.render(DPI / 72, grayscale=True).to_numpy().copy())


def scan(text: str, number: int) -> bytes:
    chance = np.random.default_rng(number)
    page = printed(text, (b"Times-Roman", b"Helvetica")[number % 2], 1 + number // 2 % 2)
    page = page.rotate(chance.uniform(-TILT, TILT), Image.Resampling.BICUBIC, fillcolor=255)
    grey = np.asarray(page.filter(ImageFilter.GaussianBlur(BLUR))) * 0.92
    noisy = (grey + chance.normal(0, NOISE, grey.shape)).clip(0, 255).astype(np.uint8)
    Image.fromarray(noisy).save(file := io.BytesIO(), "PDF", resolution=DPI, quality=QUALITY)
    return file.getvalue()


def read_by_ocr(text: str, number: int, path: Path) -> dict[str, Any]:
    """A record of the scan's text, with its pages."""
    cached = path.with_suffix(".json")
    if not cached.exists():
        path.write_bytes(scan(text, number))
        [document] = Reader([path])
        if not isinstance(document, samewho.Document):
            raise SystemExit(str(document))
        pages = {key: document.metadata[key] for key in ("page_starts", "ocr_pages")}
        cached.write_text(json.dumps({"text": document.text, **pages}), encoding="utf-8")
    return json.loads(cached.read_text(encoding="utf-8"))


def names(records: list[dict[str, Any]], lang: str, store: Path) -> list[set[str]]:
    """Each document's distinct names, letter for letter."""
    store.unlink(missing_ok=True)
    with samewho.resolve([{**record, "id": str(n)} for n, record in enumerate(records)], store, lang=lang) as corpus:
        documents = [corpus.document(str(n)) for n in range(len(records))]
    return [{" ".join(d.text[slice(*m.name_span)].split()) for m in d.mentions if m.name_span} for d in documents]


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("scratch", type=Path)
    arguments = parser.parse_args()
    arguments.scratch.mkdir(parents=True, exist_ok=True)
    counts = {lang: Counter[str]() for lang in CORPORA}
    for lang, count in counts.items():
        texts = articles(arguments.data, lang)
        scans = [read_by_ocr(text, n, arguments.scratch / f"{lang}-{n:02}.pdf") for n, text in enumerate(texts)]
        clean = names([{"text": text} for text in texts], lang, arguments.scratch / "clean.db")
        scanned = names(scans, lang, arguments.scratch / "scanned.db")
        for text, record, wanted, found in zip(texts, scans, clean, scanned, strict=True):
            count.update(words=words(text).total(), right=(words(text) & words(record["text"])).total())
            count.update(names=len(wanted), found=len(wanted & found))
            count.update(intact=sum(name in record["text"] for name in wanted))
    print("| Language | Words | Read right | Names in the clean text | Intact in OCR's text | Found in the scan |")
    print("|---|---|---|---|---|---|")
    for lang, count in {**counts, "both": sum(counts.values(), Counter[str]())}.items():
        intact, found = (f"{count[key] / count['names']:.1%}" for key in ("intact", "found"))
        right = count["right"] / count["words"]
        print(f"| {lang} | {count['words']:,} | {right:.2%} | {count['names']:,} | {intact} | {found} |")


if __name__ == "__main__":
    main()
