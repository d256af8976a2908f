"""The file that an export goes to."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from samewho.core import InputError


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """The file appears whole or not at all, and a failed export leaves the earlier one as it was."""
    try:
        if path.exists() and not path.is_file():  # A pipe or a device, or else a folder, which fails here.
            with path.open("wb") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".{target.name[:50]}.{os.getpid()}.part")
        try:
            with draft.open("wb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                yield stream
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path} cannot be written ({error.strerror}); give another path") from error
