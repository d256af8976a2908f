"""Everything that a user can choose about a run."""

from dataclasses import dataclass
from typing import Literal

from samewho.core.crocs import CrocsSettings
from samewho.core.errors import InputError
from samewho.core.text import LANGUAGES, Lang


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    # The language of every document that does not state its own. None tells them apart one by one.
    lang: Lang | None = None
    # Take each record's "mentions" in place of finding them.
    given_mentions: bool = False
    # How mentions are linked inside a document: our default, or SkipCor as published.
    chains: Literal["default", "skipcor"] = "default"
    # Files that `samewho train` wrote, at most one for each language.
    models: tuple[str, ...] = ()
    # Knowledge bases: paths of indexes, "wikidata" or "none".
    kb: tuple[str, ...] = ()
    # The least confidence at which a match in a knowledge base is used. None is the default, and 1 uses none.
    theta: float | None = None
    # Added to the log-odds of every merge across documents: below 0 favours precision, and above 0 recall.
    lean: float = 0.0
    # Cluster across documents by CROCS as published, with these choices. None is our default.
    crocs: CrocsSettings | None = None
    # Worker processes. None is one for each core.
    jobs: int | None = None
    # The address of a Dask scheduler, whose workers then do the work.
    scheduler: str | None = None

    @property
    def nameless(self) -> bool:
        """Whether chains with no name are clustered too. Blocks are of names, so only CROCS without them can."""
        return self.crocs is not None and not self.crocs.blocking

    def __post_init__(self) -> None:
        if self.lang not in (None, *LANGUAGES):
            raise InputError(f"the language {self.lang!r} is not supported; use {' or '.join(LANGUAGES)}")
        if self.chains not in ("default", "skipcor"):
            raise InputError(f"chains={self.chains!r} is not a method; use default or skipcor")
        if self.theta is not None and not 0 <= self.theta <= 1:
            raise InputError(f"theta={self.theta} is not a confidence; give a number from 0 to 1")
        if not -10 <= self.lean <= 10:
            raise InputError(f"lean={self.lean} is out of range; give a number from -10 to 10, such as -1 or 1")
        if self.lean and self.crocs:
            raise InputError(f"lean={self.lean} has no meaning for CROCS; set its threshold in a settings file instead")
        if self.scheduler is not None and not self.scheduler.strip():
            raise InputError("scheduler is empty; give a Dask scheduler's address, such as tcp://HOST:8786")
        if self.jobs is not None and self.jobs < 1:
            raise InputError(f"jobs={self.jobs} leaves no worker; give 1 or more")
