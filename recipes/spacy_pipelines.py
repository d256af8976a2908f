"""Fetches spaCy's stock pipelines from conda-forge: our teacher of English syntax, and the benchmarks' rival."""

import asyncio
import hashlib
import tempfile
import urllib.request
from pathlib import Path

from rattler import Gateway
from rattler.package_streaming import extract

from samewho.core import Lang
from samewho.core.files import cache_root

VERSION = "3.8.0"
# Each package, and its SHA-256.
PINNED: dict[Lang, tuple[str, str]] = {
    "en": ("en_core_web_sm", "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"),
    "es": ("es_core_news_md", "d9326356f53a8dc9c140d7475989ccf737dc1e66748ad22fe51ea8f64fa26037"),
}


def stock_pipeline(lang: Lang) -> Path:
    """Its folder in the cache, which appears whole or not at all."""
    name, sha256 = PINNED[lang]
    folder = cache_root() / f"{name}-{VERSION}"
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".fetching-") as scratch:
            unpacked = _unpacked(name, sha256, Path(scratch))
            if not folder.is_dir():
                (unpacked / "site-packages" / name / folder.name).rename(folder)
    return folder


def _unpacked(name: str, sha256: str, scratch: Path) -> Path:
    async def address() -> str:
        wanted = [f"spacy-model-{name}=={VERSION}"]
        found = await Gateway(cache_dir=scratch / "index").query(["conda-forge"], ["noarch"], wanted, recursive=False)
        return next(record.url for records in found for record in records if record.sha256 == bytes.fromhex(sha256))

    package, _ = urllib.request.urlretrieve(asyncio.run(address()), scratch / "package.conda")
    if hashlib.sha256(Path(package).read_bytes()).hexdigest() != sha256:
        raise OSError(f"the download of {name} does not have the pinned SHA-256; try again")
    extract(Path(package), scratch / "package")
    return scratch / "package"
