"""Requests to a MediaWiki API, by its rules: in series, with a User-Agent, and waiting when told to.

They carry no maxlag. The manual lets a client omit it while a user waits, and on Wikidata it would refuse our reads
whenever the query service lags, which reads do not cause.
"""

import gzip
import http.client
import json
import os
import time
import urllib.error
import urllib.request
import zlib
from collections.abc import Callable
from email.message import Message
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from typing import Any
from urllib.parse import urlencode

# The least pause that the API's manual asks for.
_LEAST_WAIT = 5.0
# A server that asks for more than this is treated as down; its wish is kept all the same.
_LONGEST_WAIT = 120.0
_ATTEMPTS = 4
_TIMEOUT = 30
_BUSY_CODES = ("ratelimited", "readonly")
_BUSY_STATUSES = (429, 502, 503, 504)


class ServiceError(Exception):
    def __init__(self, cause: object, code: str = "", wait: float = 0.0, id: str = "") -> None:
        super().__init__(" ".join(str(cause).split())[:200])
        self.code, self.wait, self.id = code, wait, id


def contact() -> str:
    """Wikimedia asks for a way to reach whoever runs the client, which only the user can give."""
    return " ".join(os.environ.get("SAMEWHO_CONTACT", "").encode("ascii", "ignore").decode().split())


def user_agent() -> str:
    return f"samewho/{version('samewho')} ({contact() or 'entity linking bot'}) Python-urllib"


def retry_after(headers: Message) -> float:
    """The header gives either seconds or a date."""
    value = headers.get("Retry-After", "").strip()
    try:
        return float(value) if value.isdecimal() else max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    except ValueError:
        return 0.0


class Api:
    def __init__(self, url: str, sleep: Callable[[float], None] = time.sleep) -> None:
        self.url, self._sleep = url, sleep
        self._headers = {"User-Agent": user_agent(), "Accept-Encoding": "gzip"}

    def get(self, **parameters: str | int) -> dict[str, Any]:
        address = f"{self.url}?{urlencode({**parameters, 'format': 'json'}, errors='replace')}"
        for attempt in range(_ATTEMPTS - 1):
            try:
                return self._once(address)
            except ServiceError as error:
                if error.code not in _BUSY_CODES or error.wait > _LONGEST_WAIT:
                    raise
                self._sleep(max(error.wait, _LEAST_WAIT * 2**attempt))
        return self._once(address)

    def _once(self, address: str) -> dict[str, Any]:
        try:
            with urllib.request.urlopen(
                urllib.request.Request(address, headers=self._headers), timeout=_TIMEOUT
            ) as got:
                body, headers = got.read(), got.headers
            reply = json.loads(gzip.decompress(body) if headers.get("Content-Encoding") == "gzip" else body)
        except urllib.error.HTTPError as error:
            with error:
                code = "ratelimited" if error.code in _BUSY_STATUSES else ""
                raise ServiceError(error, code, retry_after(error.headers)) from error
        except (OSError, EOFError, ValueError, zlib.error, http.client.HTTPException) as error:
            raise ServiceError(error) from error
        if not isinstance(reply, dict):
            raise ServiceError("its reply is not a JSON object")
        # The API reports its own errors with status 200.
        if isinstance(problem := reply.get("error"), dict):
            code = str(problem.get("code"))
            raise ServiceError(f"{code}: {problem.get('info')}", code, retry_after(headers), str(problem.get("id", "")))
        return reply
