"""E-mail as documents. A message's text is its header and its body, and each attachment is a file of its own."""

import hashlib
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from samewho.core import Document, Skipped
from samewho.read.limits import LARGEST_MAIL, MB
from samewho.read.markup import all_text
from samewho.read.source import Source

Found = Document | Source | Skipped

# The fields that open the text. Each is in the metadata too.
LISTINGS = {"from": "From", "to": "To", "cc": "Cc", "bcc": "Bcc"}
# In bytes. A larger picture inside a body may be a pasted scan or a screenshot, and is read as an attachment.
LARGEST_LOGO = 30_000
TOO_LARGE = f"it is larger than the limit of {LARGEST_MAIL // MB} MB for an e-mail"
ENCRYPTED = "encrypted; save a decrypted copy from your mail program"
_QUOTATION = re.compile(r"<(/?)blockquote\b[^<>]*>", re.IGNORECASE)
# Characters for private use, which stand for those tags while the rest of the markup is taken off.
_OPENS, _CLOSES = "\ue000", "\ue001"


@dataclass(frozen=True, slots=True, kw_only=True)
class Mail:
    """One message, in whatever format it was saved."""

    # The keys of `LISTINGS`, "subject" and "message-id".
    headers: dict[str, str]
    date: datetime | None
    body: str
    # Each name with its content, or with the reason that it has none.
    attachments: list[tuple[str, "bytes | Mail | str"]] = field(default_factory=list)
    # Of what the message says, as it was saved. It does not change with flags such as "read".
    digest: str

    @property
    def name(self) -> str:
        """In a mailbox. It stays the same when other messages come and go."""
        return f"{self.date.date() if self.date else 'undated'}-{self.digest}"

    @property
    def text(self) -> str:
        subject = self.headers.get("subject", "")
        lines = [f"{label}: {self.headers[key]}" for key, label in LISTINGS.items() if self.headers.get(key)]
        header = "\n".join([*lines, f"Subject: {subject}".strip()]) if lines else subject
        return "\n\n".join(filter(None, [header, self.body]))


def digest_of(parts: Iterable[bytes | str]) -> str:
    """Line ends and the space around a part do not count, since each program saves them in its own way."""
    digest = hashlib.blake2b(digest_size=6)
    for part in parts:
        data = part.encode("utf-8", "replace") if isinstance(part, str) else part
        digest.update(data.translate(None, b"\r\n").strip() + b"\0")
    return digest.hexdigest()


def documents(source: Source, mail: Mail) -> Iterator[Found]:
    about = {key: value for key, value in mail.headers.items() if key != "subject"}
    title, date = mail.headers.get("subject"), mail.date and mail.date.isoformat()
    yield source.document(mail.text, {"title": title, "date": date, **about})
    copies: Counter[str] = Counter()
    for given, content in mail.attachments:
        name = given.replace("/", "_")
        copies[name] += 1
        name = name if copies[name] == 1 else f"{copies[name]}/{name}"
        if isinstance(content, str):
            yield Skipped(source.part(name).name, content)
        elif isinstance(content, Mail):
            yield from documents(source.unpacked(io.BytesIO(), name), content)
        else:
            yield source.unpacked(io.BytesIO(content), name)


def text_of_html(html: str) -> str:
    """With the marks that a plain text would have before what it quotes."""
    marked = _QUOTATION.sub(lambda tag: f"<p>{_CLOSES if tag[1] else _OPENS}</p>", html)
    paragraphs, depth = [], 0
    for paragraph in all_text(marked).split("\n\n"):
        if paragraph in (_OPENS, _CLOSES):
            depth = depth + 1 if paragraph == _OPENS else max(depth - 1, 0)
        else:
            paragraphs.append(f"{'>' * depth} {paragraph}".lstrip())
    return "\n\n".join(paragraphs)
