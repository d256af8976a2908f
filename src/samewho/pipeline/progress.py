"""How a run tells its front what is happening."""

import logging

from samewho.core import Skipped


class Progress:
    """Reports nothing but notes and what was skipped, to the logger "samewho". The command line draws bars instead."""

    def stage(self, title: str, unit: str, total: int | None) -> None:
        """A stage begins. `total` is the position at which it will end, if that is known."""

    def advance(self, position: int, count: int) -> None:
        """The stage has reached `position`, and has dealt with `count` of its unit so far."""

    def note(self, message: str) -> None:
        """The run does something that the user may not expect."""
        logging.getLogger("samewho").warning("%s", message)

    def skipped(self, item: Skipped) -> None:
        logging.getLogger("samewho").warning("Skipped %s", item)
