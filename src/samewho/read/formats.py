"""The table of file formats. It tells a file's format and calls its reader, whose library is imported only then."""

import bz2
import gzip
import lzma
import re
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import PurePosixPath
from typing import NamedTuple

from samewho.core import Document, InputError, Skipped, StoreError
from samewho.read.decoding import decode
from samewho.read.limits import ExpansionError
from samewho.read.packages import COMPOUND_FILE
from samewho.read.source import Item, Source


class FileFormat(NamedTuple):
    """`reader` is a function of this package that yields a source's documents, and the sources that it holds."""

    label: str
    reader: str
    suffixes: str
    extra: str = ""


TEXT = FileFormat("text", "plain.read_text", ".txt .text .md .markdown")
JSON_LINES = FileFormat("JSON Lines", "records.read_json_lines", ".jsonl .ndjson")
JSON = FileFormat("JSON", "json_files.read_json", ".json")
CSV = FileFormat("CSV", "columns.read_csv", ".csv .tsv .tab")
PARQUET = FileFormat("Parquet", "parquet.read_parquet", ".parquet .pq", "parquet")
XLSX = FileFormat("xlsx", "workbooks.read_xlsx", ".xlsx .xlsm .xltx", "office")
XLS = FileFormat("XLS", "workbooks.read_xls", ".xls", "office")
ODS = FileFormat("ODS", "workbooks.read_ods", ".ods", "office")
DOCX = FileFormat("DOCX", "office.read_docx", ".docx .docm .dotx", "office")
PPTX = FileFormat("PPTX", "office.read_pptx", ".pptx .pptm .ppsx", "office")
ODT = FileFormat("ODT", "open_documents.read_open_document", ".odt .ott")
ODP = FileFormat("ODP", "open_documents.read_open_document", ".odp")
RTF = FileFormat("RTF", "rich_text.read_rtf", ".rtf", "office")
HTML = FileFormat("HTML", "web_pages.read_html", ".html .htm .xhtml .shtml", "html")
WARC = FileFormat("WARC", "web_archives.read_warc", ".warc .wet", "html")
PDF = FileFormat("PDF", "pdf.read_pdf", ".pdf", "pdf")
IMAGE = FileFormat("image", "images.read_image", ".png .jpg .jpeg .jfif .tif .tiff", "ocr")
MAIL = FileFormat("e-mail", "mime.read_mail", ".eml", "html")
MBOX = FileFormat("mbox", "mime.read_mbox", ".mbox .mbx", "html")
MSG = FileFormat("MSG", "outlook.read_msg", ".msg", "outlook")
PST = FileFormat("PST", "pst.read_pst", ".pst .ost", "outlook")
CONLL = FileFormat("CoNLL", "plain.read_conll_file", ".conllu .conll")
ZIP = FileFormat("zip", "archives.read_zip", ".zip")
TAR = FileFormat("tar", "archives.read_tar", ".tar .tgz")
_OFFICE = (XLSX, XLS, ODS, DOCX, PPTX, ODT, ODP, RTF)
_MAILS = (MAIL, MBOX, MSG, PST)
FORMATS = (TEXT, JSON_LINES, JSON, CSV, PARQUET, *_OFFICE, HTML, WARC, PDF, IMAGE, *_MAILS, CONLL, ZIP, TAR)
READABLE = ", ".join(format.label for format in FORMATS)

# The line before each message of an mbox: "From", a sender and mostly a time.
MBOX_SEPARATOR = r"From (?:\S+ +(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? .*\d:\d\d.*|\S*@\S+|-|MAILER-DAEMON) *(?:\r\n?|\n)"
# The end of the path of a message in a Maildir, whose name begins with a time.
IN_MAILDIR = re.compile(r"(?<![^/])(?:cur|new)/\d{9,}[._][^/]*$")

_BY_SUFFIX = {suffix: format for format in FORMATS for suffix in format.suffixes.split()}
_SAVE_AS = {".doc": "DOCX", ".pages": "DOCX", ".ppt": "PPTX", ".pps": "PPTX", ".xlsb": "xlsx", ".numbers": "xlsx"}
_PACKAGE_OF = {"docx": "python-docx", "pptx": "python-pptx", "python_calamine": "python-calamine"}
_COMPRESSIONS = {rb"\x1f\x8b\x08": gzip.open, rb"BZh[1-9]1AY&SY": bz2.open, rb"\xfd7zXZ\x00": lzma.open}
_COMPRESSED = re.compile(r"(\.(gz|bz2|xz))+$")
# These marks overrule a file's name.
_MARKS = {
    rb"%PDF-\d": PDF,
    rb"(?s)!BDN.{4}S[MO]": PST,
    rb"WARC/[01]\.\d+\r?\n": WARC,
    rb"(?s).{257}ustar(\x0000|  \x00)": TAR,
    rb"(\xef\xbb\xbf)?\s*\{\\rtf": RTF,
    rb"PAR1\x15": PARQUET,
    rb"\x89PNG\r\n|\xff\xd8\xff|II[*+]\x00|MM\x00[*+]": IMAGE,
}
# What a zip file is, by the name or the content of one of its first members.
_PACKAGES = {
    rb"word/": DOCX,
    rb"ppt/": PPTX,
    rb"xl/(?!workbook\.bin|_rels/workbook\.bin)": XLSX,
    rb"mimetypeapplication/vnd\.oasis\.opendocument\.text": ODT,
    rb"mimetypeapplication/vnd\.oasis\.opendocument\.presentation": ODP,
    rb"mimetypeapplication/vnd\.oasis\.opendocument\.spreadsheet": ODS,
}
# These are asked only where the name says nothing.
_OPENINGS = {
    r"PK\x03\x04": ZIP,
    r'\s*\{\s*"': JSON_LINES,
    r'\s*\[\s*[{"]': JSON,
    r"(?is)\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype html|html)": HTML,
    r"(?i)(message-id|received|return-path|delivered-to|mime-version):": MAIL,
    r"(?i)(?=(?:.+\n)*from:.*@)(?:[\w-]+:.*\n(?:[ \t].+\n)*){2,}\r?\n": MAIL,
    r"#\s*(begin document|newdoc|sent_id|global\.Entity)": CONLL,
}
# A store may well lie in the folder that it was made from. This is SQLite's mark and our application id.
_STORE = re.compile(rb"(?s)SQLite format 3\x00.{52}SWho")
_MAIL_INDEXES = r".*\.msf|dovecot[.-].*|maildirfolder|maildirsize"
_CLUTTER = re.compile(r"\..*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini|" + _MAIL_INDEXES, re.IGNORECASE | re.DOTALL)


def is_clutter(name: str) -> bool:
    """Hidden files, and what operating systems, Office and mail programs leave lying about."""
    return bool(_CLUTTER.fullmatch(name))


def _suffix(name: str) -> str:
    """Empty where the end of a name is not an extension: "minutes.2019", "Letter to Mr. Okoro"."""
    suffix = PurePosixPath(_COMPRESSED.sub("", name.lower())).suffix
    # OntoNotes names its files wsj_0001.v4_gold_conll.
    return ".conll" if suffix.endswith("_conll") else suffix if re.fullmatch(r"\.\d?[a-z][\w~-]{0,9}", suffix) else ""


def _package(opening: bytes) -> FileFormat | None:
    members = (format for name, format in _PACKAGES.items() if re.search(rb"(?s)PK\x03\x04.{26}" + name, opening))
    return next(members, None) if opening.startswith(b"PK") else None


def _disguised(format: FileFormat | None, suffix: str, opening: bytes, text: str) -> FileFormat | None:
    """Web sites give a page or a plain text the extension of Excel or Word, so that those open it."""
    if format is XLS or suffix == ".doc":
        if "<?mso-application" in text:
            raise InputError("it is in the XML format of Office 2003; save it as xlsx or DOCX")
        if re.match(r"(?is)\s*(<.*?)?<(html|table)\b", text):
            return HTML
    if format is XLS and not opening.startswith((COMPOUND_FILE, b"PK")):
        return CSV
    return TEXT if format is RTF and not text.lstrip().startswith("{") else None


def _format(source: Source, named: bool) -> FileFormat:
    opening, suffix = source.opening, _suffix(source.name)
    format = next((format for mark, format in _MARKS.items() if re.match(mark, opening)), _BY_SUFFIX.get(suffix))
    text = decode(opening, source.reading.encoding)
    if format in (None, TEXT, MAIL) and re.match(rf"\s*{MBOX_SEPARATOR}[\w-]+:", text):
        return MBOX
    if IN_MAILDIR.search(source.name) or (format is MSG and not opening.startswith(COMPOUND_FILE)):
        return MAIL
    if format in _OFFICE or suffix in ("", *_SAVE_AS):
        format = _package(opening) or _disguised(format, suffix, opening, text) or format
    if format:
        return JSON if format is JSON_LINES and re.match(r"\s*\[\s*\{", text) else format
    if suffix in _SAVE_AS:
        raise InputError(f"samewho does not read {suffix} files; save it as {_SAVE_AS[suffix]}")
    format = next((format for mark, format in _OPENINGS.items() if re.match(mark, text)), TEXT)
    if not suffix or format is HTML or (named and format is not ZIP):
        return format
    raise InputError(f"not a kind of file that samewho reads ({READABLE})")


def read(source: Source, *, named: bool = False, format: FileFormat | None = None) -> Iterator[Item]:
    """What cannot be read is yielded as skipped. A file that the user `named` may have any extension."""
    found, begun = None, False
    try:
        while unpack := next((u for mark, u in _COMPRESSIONS.items() if re.match(mark, source.opening)), None):
            source = source.unpacked(unpack(source.stream))  # type: ignore[operator]
        if _STORE.match(source.opening) and not named:
            return
        format = format or _format(source, named)
        module, function = format.reader.split(".")
        for found in getattr(import_module(f"samewho.read.{module}"), function)(source):
            begun = begun or not isinstance(found, Skipped)
            if isinstance(found, Document):
                found = replace(found, _format=found._format or format.label)
            yield from [found] if isinstance(found, Document | Skipped) else read(found)
        if found is None:
            raise InputError("it is empty, or holds no document")
    except (ExpansionError, StoreError):
        raise
    except Exception as error:  # Each library fails in its own ways on a broken file, and none may end the run.
        yield Skipped(source.place, reason(error, format, begun))


def reason(error: Exception, format: FileFormat | None = None, begun: bool = False) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, ImportError) and format and format.extra:
        module = (error.name or "").partition(".")[0]
        package = _PACKAGE_OF.get(module, module)
        return f"reading it needs the package {package}; run: pip install 'samewho[{format.extra}]'"
    cause = " ".join(str(getattr(error, "strerror", None) or error or type(error).__name__).split())[:200]
    if begun or isinstance(error, EOFError):
        return f"could not be read to its end ({cause}); get a whole copy"
    if format is None or getattr(error, "errno", None):
        return f"could not be read ({cause})"
    return f"broken, or not {format.label} ({cause}); check that it opens elsewhere"
