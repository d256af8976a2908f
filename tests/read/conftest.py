import io
import re
import zipfile
from pathlib import Path

import pytest

from samewho.read.inputs import Reader


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Saves a file under a name, and returns all that the reader makes of it."""
    monkeypatch.chdir(tmp_path)

    def save_and_read(name, content, **options):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(Reader([Path(name)], **options))

    return save_and_read


@pytest.fixture(scope="session")
def make_pdf():
    """Each page is a list of lines, its own operators, or None for an image with no text."""

    def make(pages, *, encrypted=False, annotations=()):
        objects = [
            f"<< /Type /Catalog /Pages 2 0 R {'/AcroForm << /Fields [] >>' * bool(annotations)} >>",
            f"<< /Type /Pages /Count {len(pages)} /Kids [{' '.join(f'{6 + 2 * n} 0 R' for n in range(len(pages)))}] >>",
            "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
            "<< /Title (Annual report) /CreationDate (D:20190304120000Z) >>",
            f"<< /Filter /Standard /V 1 /R 2 /P -4 /O ({'o' * 32}) /U ({'u' * 32}) >>",
        ]
        for lines in pages:
            content = "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI" if lines is None else lines
            if isinstance(lines, list):
                content = "BT /F 11 Tf 14 TL 60 750 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
            objects += [
                f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents {len(objects) + 2} 0 R "
                f"/Resources << /Font << /F 3 0 R >> >> /Annots [{' '.join(annotations)}] >>",
                f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
            ]
        body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
        for number, content in enumerate(objects, 1):
            table += f"{len(body):010} 00000 n \n"
            body += f"{number} 0 obj\n{content}\nendobj\n"
        lock = "/Encrypt 5 0 R /ID [(a) (a)]" * encrypted
        trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R /Info 4 0 R {lock} >>\n"
        return f"{body}{table}{trailer}startxref\n{len(body)}\n%%EOF\n".encode("cp1252")

    return make


@pytest.fixture(scope="session")
def repacked():
    """A zip file with each member changed by a function of its name and its bytes."""

    def repack(data, change):
        with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(stream := io.BytesIO(), "w") as new:
            for name in old.namelist():
                new.writestr(name, change(name, old.read(name)))
        return stream.getvalue()

    return repack


@pytest.fixture(scope="session")
def strict(repacked):
    """An Office file as "Strict Open XML"."""
    usual = re.compile(rb"http://schemas.openxmlformats.org/(officeDocument|[a-z]+ml)/2006/")
    return lambda data: repacked(data, lambda _, part: usual.sub(rb"http://purl.oclc.org/ooxml/\1/", part))
