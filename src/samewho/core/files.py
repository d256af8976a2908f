"""Files that appear whole or not at all, and the folder that downloads and indexes are kept in."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath


@contextmanager
def scratch_file(beside: Path, name: str | None = None) -> Iterator[Path]:
    """A path in the same folder, and so on the same disk, that is gone afterwards. By default no other has its name."""
    path = beside.with_name(name or f".{beside.name[:50]}.{os.urandom(4).hex()}.part")
    try:
        yield path
    finally:
        path.unlink(missing_ok=True)


@contextmanager
def atomic_path(path: Path, draft_name: str | None = None) -> Iterator[Path]:
    """An empty file to write, which takes the place and the permissions of `path` if the block ends well.

    An earlier file stays as it was until then.
    """
    with scratch_file(path, draft_name) as draft:
        with draft.open("wb") as file:
            # Before anything is written, so that a private file's successor is never open to others.
            if path.exists():
                draft.chmod(path.stat().st_mode | stat.S_IRUSR | stat.S_IWUSR)
            yield draft
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)


def cache_root() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("SAMEWHO_CACHE") or user_cache_path("samewho"))


def sqlite_uri(path: PurePath, query: str) -> str:
    """For an absolute path. SQLite allows no host in a URI, so a Windows share's server goes into the path."""
    uri = path.as_uri()
    return f"{uri if uri.startswith('file:///') else uri.replace('file://', 'file:////', 1)}?{query}"
