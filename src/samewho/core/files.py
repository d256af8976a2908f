"""Files that appear whole or not at all, and the folder that downloads and indexes are kept in."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic_path(path: Path, draft: Path | None = None) -> Iterator[Path]:
    """An empty file to write, which takes the place and the permissions of `path` if the block ends well.

    An earlier file stays as it was until then. By default the draft has a name that no other writer uses.
    """
    draft = draft or draft_beside(path)
    try:
        draft.write_bytes(b"")
        with draft.open("rb+") as file:
            # Before anything is written, so that a private file's successor is never open to others.
            if path.exists():
                draft.chmod(path.stat().st_mode | stat.S_IRUSR | stat.S_IWUSR)
            yield draft
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def draft_beside(path: Path) -> Path:
    """A hidden name in the same folder, and so on the same disk."""
    return path.with_name(f".{path.name[:50]}.{os.urandom(4).hex()}.part")


def cache_root() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("SAMEWHO_CACHE") or user_cache_path("samewho"))
