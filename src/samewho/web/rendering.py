"""Templates to responses, and errors to clear pages."""

from functools import cache
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from samewho.core import ChangedError, InputError, NotFoundError, SamewhoError, StoreError
from samewho.export.findings import lit
from samewho.export.highlight import printable, whereabouts
from samewho.export.html import TYPE_NAMES, environment
from samewho.query.entities import other_names
from samewho.web import wording
from samewho.web.api import respond
from samewho.web.charts import in_words

_STATUS = {ChangedError: 409, NotFoundError: 404, InputError: 400, StoreError: 503, SamewhoError: 400}
_TITLES = {
    400: "That could not be done",
    401: "This explorer needs its token",
    404: "Not found",
    409: "That has changed",
    413: "That is too large",
    500: "Something went wrong",
    503: "The store is not available",
}
_MESSAGES = {404: "nothing is at this address; start from the entities", 405: "this address takes another method"}
_LANGUAGE_NAMES = {"en": "English", "es": "Spanish"}


def address(path: str, **query: object) -> str:
    """Empty values are left out."""
    given = urlencode({name: value for name, value in query.items() if value}, doseq=True)
    return f"{path}?{given}" if given else path


@cache
def _templates() -> Environment:
    found = environment("samewho.web")
    found.filters.update(in_words=in_words, time=wording.times_in_words, percent=wording.percent)
    found.filters.update(capital=wording.capital, printable=printable)
    found.globals.update(address=address, lit=lit, other_names=other_names, whereabouts=whereabouts)
    found.globals.update(LANGUAGE_NAMES=_LANGUAGE_NAMES, TYPE_NAMES=TYPE_NAMES)
    return found


def compile_templates() -> None:
    for name in _templates().list_templates(["html"]):
        _templates().get_template(name)


def render(request: Request, template: str, status: int = 200, **context: Any) -> Response:
    given = request.query_params
    query: dict[str, object] = {n: list(filter(None, given.getlist(n))) for n in given if n not in ("done", "changed")}

    def here(**changes: object) -> str:
        return address(request.scope["path"], **query | changes)

    shared = {"here": here, "done": None, "waiting": 0, "store_name": None}
    html = _templates().get_template(f"{template}.html").render(shared | context)
    return HTMLResponse(html.encode(errors="replace"), status)


def refusal(request: Request, error: Exception) -> Response:
    """It says nothing of the store but what the error does, since a stranger may be reading."""
    headers = {}
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, dict(error.headers or {})
        message = _MESSAGES.get(status, message)
    elif isinstance(error, SamewhoError):
        status, message = next(code for kind, code in _STATUS.items() if isinstance(error, kind)), str(error)
    else:
        status, message = 500, "samewho has a bug; the terminal that runs `samewho serve` shows the details"
    if request.scope["path"].startswith("/api/"):
        response = respond({"error": message}, status)
    else:
        title = _TITLES.get(status, HTTPStatus(status).phrase)
        message = wording.message(message, for_terminal=status not in (400, 404, 409))
        response = render(request, "error", status, title=title, message=message, locked=status == 401)
    response.headers.update(headers)
    return response
