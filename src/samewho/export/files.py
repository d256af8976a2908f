"""The file that an export goes to."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from samewho.core import InputError
from samewho.core.files import atomic_path


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """The file appears whole or not at all, and a failed export leaves the earlier one as it was."""
    try:
        if path.exists() and not path.is_file():  # A pipe or a device, or else a folder, which fails here.
            with path.open("wb") as stream:
                yield stream
            return
        with atomic_path(Path(os.path.realpath(path))) as draft, draft.open("wb") as stream:
            yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path} cannot be written ({error.strerror}); give another path") from error
