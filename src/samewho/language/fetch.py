"""Fetches a spaCy pipeline from conda-forge into the user's cache, on first use."""

import asyncio
import logging
import os
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from samewho.core import ModelError

VERSION = "3.8.0"
# The SHA-256 of each package that we are willing to unpack.
PINNED = {
    "en_core_web_sm": "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
    "es_core_news_md": "d9326356f53a8dc9c140d7475989ccf737dc1e66748ad22fe51ea8f64fa26037",
}
_NOTICES = {"en_core_web_sm": "13 MB, MIT licence", "es_core_news_md": "37 MB, GPL-3.0 licence"}
_TIMEOUT_SECONDS = 600

log = logging.getLogger("samewho")


def cache_folder() -> Path:
    return Path(os.environ.get("SAMEWHO_CACHE") or user_cache_path("samewho"))


def cached_pipeline(name: str) -> Path:
    """The folder of a pinned pipeline. It appears whole or not at all, so concurrent and interrupted runs are safe."""
    folder = cache_folder() / f"{name}-{VERSION}"
    if folder.is_dir():
        return folder
    try:
        if os.environ.get("SAMEWHO_OFFLINE"):
            raise OSError("SAMEWHO_OFFLINE is set")
        log.warning("Fetching the spaCy pipeline %s (%s), once, into %s", name, _NOTICES[name], folder.parent)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".fetching-") as scratch:
            _run_download(name, Path(scratch))
            (Path(scratch) / "site-packages" / name / folder.name).rename(folder)
    except Exception as error:  # rattler's errors share no base class
        if not folder.is_dir():
            cause = " ".join(str(error).split()) or type(error).__name__
            raise ModelError(
                f"the spaCy pipeline {name} is not installed and could not be fetched ({cause}); install it with "
                f"`python -m spacy download {name}`, or copy its folder here and set SAMEWHO_SPACY_{name[:2].upper()} "
                "to that folder"
            ) from error
    return folder


def _run_download(name: str, scratch: Path) -> None:
    from concurrent.futures import ThreadPoolExecutor

    # In a thread of its own, because a notebook already runs an event loop in this one.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, asyncio.wait_for(_download(name, scratch), _TIMEOUT_SECONDS)).result()


async def _download(name: str, scratch: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    sha256 = bytes.fromhex(PINNED[name])
    gateway = Gateway(cache_dir=scratch / "index")
    found = await gateway.query(["conda-forge"], ["noarch"], [f"spacy-model-{name}=={VERSION}"], recursive=False)
    urls = [record.url for records in found for record in records if record.sha256 == sha256]
    if not urls:
        raise OSError("conda-forge lists no package with the expected checksum")
    await download_and_extract(Client(), urls[0], scratch / "package", sha256)
    (scratch / "package" / "site-packages").rename(scratch / "site-packages")
