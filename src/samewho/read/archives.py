"""Zip and tar archives, read in place. Nothing is unpacked under its own name, so no member's path can do harm."""

import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from samewho.core import Skipped
from samewho.read.formats import IN_MAILDIR, is_clutter, reason
from samewho.read.source import Source

# Bits of a zip member's flags.
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


def _member(name: str) -> str | None:
    """Its path in the archive, or None for clutter."""
    parts = [part for part in PurePosixPath(name.replace("\\", "/")).parts if part.strip("/.")]
    path = "/".join(parts)
    # A Maildir's own folders are hidden: ".Sent".
    return None if any(map(is_clutter, parts[:-3] if IN_MAILDIR.search(path) else parts)) else path


def _zip_name(info: zipfile.ZipInfo) -> str:
    if not info.flag_bits & _UTF8_NAME:
        # macOS writes UTF-8 and does not say so.
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def read_zip(source: Source) -> Iterator[Source | Skipped]:
    with source.seekable() as file, zipfile.ZipFile(file) as archive:
        members = [(name, i) for i in archive.infolist() if not i.is_dir() and (name := _member(_zip_name(i)))]
        source.allowance.check(sum(info.file_size for _, info in members))
        for name, info in sorted(members, key=lambda member: member[0]):
            if info.flag_bits & _ENCRYPTED:
                yield Skipped(source.part(name).name, "encrypted; unpack the archive with its password")
                continue
            try:
                stream = archive.open(info)
            except (NotImplementedError, zipfile.BadZipFile, zlib.error) as error:
                yield Skipped(source.part(name).name, f"{reason(error)}; unpack the archive with another tool")
                continue
            with stream:
                yield source.unpacked(stream, name)


def read_tar(source: Source) -> Iterator[Source]:
    with tarfile.open(fileobj=source.stream, mode="r|") as archive:
        for info in archive:
            if info.isfile() and (name := _member(info.name)) and (stream := archive.extractfile(info)):
                yield source.unpacked(stream, name)
