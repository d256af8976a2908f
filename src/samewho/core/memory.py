"""Gives freed memory back to the system."""

import ctypes
import sys

# A document of so many words leaves tens of megabytes behind. After a shorter one, the next can use what is kept.
LONG_DOCUMENT = 20_000


def release_memory() -> None:
    """glibc keeps what arrays have freed, and Python's small objects cannot use it. Other allocators need no help."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
