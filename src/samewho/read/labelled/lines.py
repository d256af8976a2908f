"""What every reader of a labelled corpus needs: numbered lines, errors that name them, and mentions in order."""

import zlib
from collections.abc import Generator, Iterable
from pathlib import Path

from samewho.core.errors import InputError
from samewho.core.labelled import LabelledMention
from samewho.read.decoding import open_text

Lines = Iterable[tuple[int, str]]


def numbered_lines(path: Path) -> Generator[tuple[int, str]]:
    try:
        with open_text(path) as text:
            for number, line in enumerate(text, 1):
                # Files joined with `cat` keep their byte order marks.
                yield number, line.rstrip("\r\n").lstrip("\ufeff")
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path} cannot be read: {cause}. Check the path, and that the file is whole.") from error


def bad_line(path: Path, number: int, problem: str) -> InputError:
    return InputError(f"{path}, line {number}: {problem}.")


def bare_name(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


def in_text_order(mentions: Iterable[LabelledMention]) -> tuple[LabelledMention, ...]:
    """The sort is stable: of two mentions with one span, the one that the file gives first stays first."""
    return tuple(sorted(mentions, key=lambda mention: (mention.start, -mention.end)))
