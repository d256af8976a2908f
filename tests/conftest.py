import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def cli():
    """Runs the real command line in a process of its own."""

    def run(*args, **options):
        command = [sys.executable, "-m", "samewho", *map(str, args)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", **options)

    return run
