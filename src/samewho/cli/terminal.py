"""What the commands print for a person: progress on standard error, and counts in words."""

import time
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, TaskID, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.progress import Progress as Bars

from samewho.core import Skipped
from samewho.export.highlight import printable
from samewho.pipeline.progress import Progress

# More warnings than this would bury the rest of the output. The store keeps them all.
MOST_WARNINGS = 50
# Where no terminal shows a bar, as in a log file, a line is written this often.
LOG_SECONDS = 30


def console(*, stderr: bool = False) -> Console:
    """Text is never read as markup, and a pipe gets lines that are not wrapped."""
    plain = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not plain.is_terminal:
        plain.width = 10_000
    return plain


class ProgressBars(Progress):
    def __init__(self) -> None:
        self.console = console(stderr=True)
        columns = TextColumn("{task.description:15}"), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
        self._bars = Bars(
            *columns,
            TextColumn("{task.fields[rate]}"),
            console=self.console,
            transient=True,
            disable=not self.console.is_terminal,
        )
        self._task: TaskID = self._bars.add_task("Starting", total=None, rate="")
        self._title = self._unit = ""
        self._total: int | None = None
        self._began = self._logged = time.monotonic()
        self._warnings = 0

    def __enter__(self) -> Self:
        self._bars.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self.console.is_terminal:
            self._bars.stop()

    def stage(self, title: str, unit: str, total: int | None) -> None:
        self._bars.remove_task(self._task)
        self._task = self._bars.add_task(title, total=total, rate="")
        self._title, self._unit, self._total, self._began = title, unit, total, time.monotonic()

    def advance(self, position: int, count: int) -> None:
        now = time.monotonic()
        seconds = max(now - self._began, 1e-3)
        rate = f"{count / seconds:,.0f} {self._unit}/s"
        self._bars.update(self._task, completed=position, rate=rate)
        if not self.console.is_terminal and now - self._logged > LOG_SECONDS:
            self._logged = now
            left = f", {seconds * (self._total / position - 1):,.0f} s left" if self._total and position else ""
            self.console.print(f"{self._title}: {count:,} {self._unit}, {rate}{left}")

    def note(self, message: str) -> None:
        self.console.print(f"samewho: {printable(message)}", soft_wrap=True)

    def skipped(self, item: Skipped) -> None:
        self._warnings += 1
        if self._warnings <= MOST_WARNINGS:
            self.console.print(f"samewho: skipped {printable(str(item))}", soft_wrap=True)
        elif self._warnings == MOST_WARNINGS + 1:
            self.console.print("samewho: more were skipped; `samewho serve` lists them all, under Documents")
