"""Who may ask, and how much. A store holds private documents, and any site that the user visits can aim at a port."""

import hmac
from collections.abc import Callable

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Room for the longest text to try, at the twelve bytes that a form can take for a character.
MOST_BYTES = 2_000_000
# And for lists to screen. The largest official one, the EU's, has about 25 MB.
MOST_LIST_BYTES = 100_000_000
_TAKING_LISTS = ("/screen", "/api/v1/screenings")

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    # With "no-referrer", a browser sends our own forms with the Origin "null".
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    # So that no document is left in the browser's cache.
    "Cache-Control": "no-store",
}


class Guard:
    """Any Host will do: a page that has had its own name pointed here has neither token nor cookie."""

    def __init__(self, app: ASGIApp, token: str, refuse: Callable[[Request, Exception], Response]) -> None:
        self.app, self.token, self.refuse = app, token, refuse

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request, app = Request(scope, receive), self.app
        try:
            self._check_source(request)
            app = self._check_token(request) or app
            scope["body"] = await self._body(request)
        except HTTPException as error:
            app = self.refuse(request, error)
        except ClientDisconnect:
            return
        await app(scope, receive, send_with_headers)

    def _check_source(self, request: Request) -> None:
        headers = request.headers
        host, origin = headers.get("host", ""), headers.get("origin")
        foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        # Another site may link to a page, and do no more.
        followed = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
        followed = followed and not request.scope["path"].startswith("/api/")
        if origin not in (None, f"http://{host}", f"https://{host}") or (foreign and not followed):
            raise HTTPException(403, "the request came from another site; use the explorer's own pages")

    def _check_token(self, request: Request) -> Response | None:
        """A token in the address moves to a cookie."""
        if request.scope["path"].startswith("/static/"):
            return None
        # Cookies are shared by all the ports of a host.
        cookie = f"samewho-{request.scope['server'][1]}"
        if request.method == "GET" and self._is_token(request.query_params.get("token", "").strip()):
            response = RedirectResponse("/", 303)
            response.set_cookie(cookie, self.token, httponly=True, samesite="lax")
            return response
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if self._is_token(bearer) or self._is_token(request.cookies.get(cookie, "")):
            return None
        message = "the token is missing or wrong; give the one that `samewho serve` printed"
        raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})

    def _is_token(self, given: str) -> bool:
        return hmac.compare_digest(given.encode(errors="replace"), self.token.encode())

    async def _body(self, request: Request) -> bytes:
        most = MOST_LIST_BYTES if request.scope["path"] in _TAKING_LISTS else MOST_BYTES
        too_large = HTTPException(413, f"the request is over the limit of {most:,} bytes; send less")
        if int(request.headers.get("content-length", 0)) > most:
            raise too_large
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > most:
                raise too_large
        return bytes(body)
