"""The application, and the socket that it listens on."""

import errno
import gc
import ipaddress
import os
import re
import secrets
import socket
from importlib.resources import files

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp

from samewho.core import InputError, SamewhoError
from samewho.export.html import style
from samewho.web import api, forms, pages
from samewho.web.explorer import Explorer
from samewho.web.guard import Guard
from samewho.web.rendering import compile_templates, refusal

_TOKEN = re.compile(r"[\w.~-]{16,200}", re.ASCII)
_SCRIPTS = ("presses.js", "explorer.js", "reader.js", "ticks.js", "trial.js")
_STATIC = {"explorer.css": "text/css", "icon.svg": "image/svg+xml"} | dict.fromkeys(_SCRIPTS, "text/javascript")


def _static(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _STATIC:
        raise HTTPException(404)
    shared = style("theme") + style("marks") if name == "explorer.css" else ""
    own = (files("samewho.web") / "static" / name).read_text(encoding="utf-8")
    return Response(shared + own, media_type=_STATIC[name], headers={"Cache-Control": "max-age=60"})


def application(explorer: Explorer, token: str) -> ASGIApp:
    app = Starlette(
        routes=[*pages.ROUTES, *forms.ROUTES, Mount("/api/v1", routes=api.ROUTES), Route("/static/{name}", _static)],
        exception_handlers=dict.fromkeys((HTTPException, SamewhoError, Exception), refusal),
    )
    app.state.explorer = explorer
    return Guard(app, token, refusal)


def _token(given: str | None) -> str:
    """The user's, or else a new one. Loopback needs one too, since every user of the machine can reach it."""
    if given and not _TOKEN.fullmatch(given):
        raise InputError("the token is too easy to guess, or unfit for an address; give 16 to 200 letters and digits")
    return given or secrets.token_urlsafe(24)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address[:2], family=family)
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        if number == errno.EADDRINUSE:
            raise InputError(
                f"port {port} is in use, perhaps by another explorer; give another with --port, or 0 for any free one"
            ) from error
        cause = os.strerror(number) if number > 0 else "no such host"
        raise InputError(f"{host}:{port} cannot be listened on ({cause}); check --host and --port") from error
    # Otherwise each small answer on a kept connection waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class Server:
    """It listens from the start, and answers once it runs."""

    def __init__(self, explorer: Explorer, host: str, port: int, token: str | None) -> None:
        self.token = _token(token)
        self._socket = _listen(host, port)
        address, port = self._socket.getsockname()[:2]
        try:
            explorer.prepare()
        except BaseException:
            self._socket.close()
            raise
        compile_templates()
        # The word tables stay for good. Each full collection would go through them, and hold a page up by 100 ms.
        gc.freeze()
        self.local = ipaddress.ip_address(address).is_loopback
        name = socket.gethostname() if address in ("0.0.0.0", "::") else f"[{address}]" if ":" in address else address
        self.url = f"http://{name}:{port}/?token={self.token}"
        # A log of requests would hold the names that were searched for, and the token.
        config = uvicorn.Config(
            application(explorer, self.token),
            access_log=False,
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=3,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True
