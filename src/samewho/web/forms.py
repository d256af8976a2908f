"""What the pages' forms are sent to."""

import re
from dataclasses import replace

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from samewho.core import ChangedError, InputError, SamewhoError
from samewho.core.decisions import Decision
from samewho.query import review
from samewho.web.fields import Fields, explorer_of
from samewho.web.pages import blank_trial
from samewho.web.questions import lists_page
from samewho.web.rendering import address, render
from samewho.web.uploads import uploaded
from samewho.web.wording import message

# A path on this server, where a form may ask to go back to.
_LOCAL = re.compile(r"/(?!/)[\w/?=&%+.~*-]*", re.ASCII)


def _correct(request: Request, fields: Fields) -> Decision:
    """A form is always held to the states that it names."""
    correction = replace(fields.correction(), seen=fields.texts("states"))
    # A mention's destination is one choice among entities, "new" and "nobody".
    if (to := fields.text("to")) in ("new", "nobody"):
        correction = replace(correction, new=to == "new", nobody=to == "nobody")
    elif to:
        correction = replace(correction, entities=[to])
    return explorer_of(request).correct(correction)


def decide(request: Request) -> Response:
    fields = Fields.of_form(request)
    decision = _correct(request, fields)
    back = fields.text("back") if _LOCAL.fullmatch(fields.text("back")) else "/decisions"
    return RedirectResponse(f"{back}{'&' if '?' in back else '?'}done={decision.number}", 303)


def answer(request: Request) -> Response:
    """An answer leads to the next question, and an undo to the one that it has opened again."""
    fields = Fields.of_form(request)
    place = {"kind": fields.text("kind"), "at": fields.number("at")}
    try:
        decision = _correct(request, fields)
    except ChangedError:
        return RedirectResponse(address("/review", **place, question=fields.text("question"), changed=1), 303)
    with explorer_of(request).reading() as store:
        reopened = review.answered_by(store, decision.number) if decision.undone_at else None
    return RedirectResponse(address("/review", **place, question=reopened, done=decision.number), 303)


def trial(request: Request) -> Response:
    """A text that is refused stays in its box."""
    fields, explorer = Fields.of_form(request), explorer_of(request)
    text, lang = fields.text("text").replace("\r\n", "\n"), fields.text("lang")
    context = blank_trial(request) | {"text": text, "lang": lang, "store_name": explorer.path.name}
    try:
        context["part"] = explorer.trial(text, lang or None).part
    except SamewhoError as error:
        context["problem"] = message(str(error), for_terminal=not isinstance(error, InputError))
    return render(request, "try", 400 if context["problem"] else 200, **context)


async def upload(request: Request) -> Response:
    try:
        return RedirectResponse(f"/screen/{(await uploaded(request)).id}", 303)
    except InputError as error:
        context = lists_page(request) | {"problem": message(str(error))}
        return render(request, "lists", 400, store_name=explorer_of(request).path.name, **context)


ROUTES = [
    Route("/screen", upload, methods=["POST"]),
    Route("/decisions", decide, methods=["POST"]),
    Route("/review", answer, methods=["POST"]),
    Route("/try", trial, methods=["POST"]),
]
