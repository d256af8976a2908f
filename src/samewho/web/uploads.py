"""Lists to screen, as a form or a program sends them."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.types import Message

from samewho.read.decoding import storable
from samewho.web.fields import Fields, explorer_of
from samewho.web.guard import MOST_LIST_BYTES
from samewho.web.screenings import Screening

MOST_FILES = 20


async def uploaded(request: Request) -> Screening:
    """A form has files in "lists", and a name a line in "names". JSON has a list in "names"."""

    async def body() -> Message:
        return {"type": "http.request", "body": request.scope["body"]}

    files: list[tuple[str, bytes]] = []
    if request.headers.get("content-type", "").startswith("multipart/form-data"):
        async with Request(request.scope, body).form(max_files=MOST_FILES, max_part_size=MOST_LIST_BYTES) as form:
            chosen = [each for each in form.getlist("lists") if not isinstance(each, str) and each.filename]
            files = [(each.filename or "", await each.read()) for each in chosen]
            typed = [each for each in form.getlist("names") if isinstance(each, str)]
        names = storable("\n".join(typed)).splitlines()
    else:
        names = Fields.of_json(request).texts("names")
    return await run_in_threadpool(explorer_of(request).screenings.add, files, names)
