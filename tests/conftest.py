import re
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import settings

import samewho

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100)
settings.register_profile("quick", settings.get_profile("seeded"), max_examples=10)
settings.load_profile("seeded")

# Every test under these paths is slow, and so is any that runs the command line.
SLOW = (
    "tests/language/",
    "tests/chains/test_accuracy.py",
    "tests/chains/test_kinds.py",
    "tests/entities/test_kinds.py",
    "tests/knowledge/test_linking.py",
    "tests/knowledge/test_places.py",
    "tests/read/test_scans.py",
    "tests/pipeline/",
    "tests/training/",
    "tests/store/test_interruptions.py",
    "tests/store/test_assign.py",
    "tests/store/test_corrections.py",
    "tests/store/test_upgrade.py",
    "tests/web/test_api.py",
    "tests/web/test_browser",
    "tests/web/test_review.py",
    "tests/test_component.py",
    "tests/test_correspondence.py",
    "tests/test_docs.py",
)


def pytest_collection_modifyitems(items):
    for item in items:
        if "cli" in item.fixturenames or item.nodeid.startswith(SLOW):
            item.add_marker(pytest.mark.slow)


def pytest_terminal_summary(terminalreporter):
    if any("test_browser" in report.nodeid for report in terminalreporter.stats.get("skipped", ())):
        terminalreporter.section("THE BROWSER TESTS WERE SKIPPED", yellow=True, bold=True)
        terminalreporter.line("Install Chromium (on Debian: apt-get install chromium), or set CHROMIUM to its path.")


@pytest.fixture(scope="session")
def cli():
    """Runs the real command line in a process of its own."""

    def run(*args, **options):
        command = [sys.executable, "-m", "samewho", *map(str, args)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", **options)

    return run


@pytest.fixture(scope="session")
def until():
    """Waits for another process to bring something about."""

    def wait(condition):
        deadline = time.monotonic() + 120
        while not (found := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return found

    return wait


@pytest.fixture(scope="session")
def stories():
    return Path(__file__).parent.parent / "examples" / "stories"


@pytest.fixture(scope="session")
def demo_store(stories, tmp_path_factory):
    """The demo corpus, resolved once. Tests only read it."""
    path = tmp_path_factory.mktemp("demo") / "demo.db"
    records = [{"id": file.name, "text": file.read_text(encoding="utf-8")} for file in sorted(stories.iterdir())]
    samewho.resolve(records, path).close()
    return path


@pytest.fixture
def demo(demo_store):
    with samewho.open(demo_store) as corpus:
        yield corpus


@pytest.fixture(scope="session")
def mention_at():
    """The smallest mention that holds the nth occurrence of some words."""

    def find(document, words, n=0):
        start = [m.start() for m in re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", document.text)][n]
        holding = [m for m in document.mentions if m.start <= start and start + len(words) <= m.end]
        assert holding, f"no mention holds {words!r} in {document.mentions}"
        return min(holding, key=lambda m: m.end - m.start)

    return find
