"""Opens the explorer in the user's browser."""

import os
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path

_FORWARDING_PAGE = """<!doctype html>
<meta charset="utf-8">
<meta http-equiv="refresh" content="0; url={url}">
<title>samewho</title>
<a href="{url}">Open the explorer</a>
"""


def has_browser() -> bool:
    """Without a desktop, Python would start a browser in the terminal, over the address that was printed."""
    if os.environ.get("BROWSER"):
        return True
    if sys.platform in ("darwin", "win32"):
        return "SSH_CONNECTION" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


@contextmanager
def opened_in_browser(url: str) -> Iterator[None]:
    """Through a private file, which lasts as long as the block: other users could read the token in a command line."""
    with tempfile.TemporaryDirectory(prefix="samewho-", ignore_cleanup_errors=True) as folder:
        page = Path(folder, "open.html")
        page.write_text(_FORWARDING_PAGE.format(url=escape(url)), encoding="utf-8")
        # Some browsers' commands return only when their window is closed.
        threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        yield
