"""The pages. Each view gives what its template shows."""

import re
from collections.abc import Callable
from typing import Any

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from samewho.core import SamewhoError
from samewho.corpus import exploring, perusing, reviewing
from samewho.corpus.explorer import LONGEST_TRIAL
from samewho.corpus.exploring import Presence
from samewho.store import Store
from samewho.web.downloads import OFFERS
from samewho.web.fields import Fields, explorer_of
from samewho.web.rendering import address, render

Context = dict[str, Any]

ROWS, DOCUMENTS, COMPANIONS = 50, 20, 15
# How many namesakes stand side by side in a search, and on their own page.
BESIDE, NAMESAKES = 3, 12
# A path on this server, where a form may ask to go back to.
_LOCAL = re.compile(r"/(?!/)[\w/?=&%+.~-]*", re.ASCII)


def entities(request: Request, store: Store, fields: Fields) -> Context:
    search, type, sort = fields.text("search"), fields.text("type").upper(), fields.text("sort", "documents")
    page, counts = exploring.find_entities(store, search, type or None, sort, fields.number("offset"), ROWS)
    sets = exploring.namesakes_among(store, page.items)
    sought = None if page.offset else exploring.namesakes_sought(sets, page.items[:BESIDE], search)
    return {
        "page": page,
        "counts": counts,
        "search": search,
        "type": type,
        "sort": sort,
        "namesakes": {name: len(ids) for name, ids in sets.items()},
        "sought": sought,
        "beside": sought and exploring.side_by_side(store, sets[sought], 0, BESIDE),
        "document_count": len(store.documents),
    }


def namesakes(request: Request, store: Store, fields: Fields) -> Context:
    name = fields.text("name")
    page = exploring.side_by_side(store, exploring.namesakes(store, name), fields.number("offset"), NAMESAKES)
    return {"name": name, "page": page}


def entity(request: Request, store: Store, fields: Fields) -> Context:
    presence, beside, period = Presence(store, request.path_params["id"]), fields.text("with"), fields.text("period")
    return {
        "entity": presence.entity,
        "asked": request.path_params["id"],
        "page": presence.appearances(fields.number("offset"), DOCUMENTS, beside=beside, period=period),
        "beside": beside and exploring.entity(store, beside),
        "period": period,
        "timeline": presence.timeline(),
        "company": presence.company(COMPANIONS),
        "namesakes": len(exploring.namesakes(store, presence.entity.name)) - 1,
    }


def merge(request: Request, store: Store, fields: Fields) -> Context:
    found, search = exploring.entity(store, request.path_params["id"]), fields.text("search")
    if search:
        others = exploring.find_entities(store, search, None, "documents", 0, DOCUMENTS)[0].items
    else:
        others = exploring.sharing_an_alias(store, found, DOCUMENTS)
    return {"entity": found, "search": search, "others": [other for other in others if other.id != found.id]}


def documents(request: Request, store: Store, fields: Fields) -> Context:
    search = fields.text("search")
    return {"search": search, "page": perusing.find_documents(store, search, fields.number("offset"), ROWS)}


def document(request: Request, store: Store, fields: Fields) -> Context:
    at = fields.number("at", -1)
    part = perusing.part_at(store, fields.text("id"), max(at, fields.number("part")))
    return {"part": part, "at": at, "date": exploring.date_of(part.document.metadata)}


def link(request: Request, store: Store, fields: Fields) -> Context:
    return {"link": perusing.link_at(store, fields.text("document"), fields.number("start"), fields.number("end"))}


def _queue(request: Request, store: Store, kind: str) -> list[str]:
    return list(explorer_of(request).queue.page(store, kind or None, 0, reviewing.MOST_QUESTIONS).items)


def review(request: Request, store: Store, fields: Fields) -> Context:
    kind, wanted = fields.text("kind"), fields.text("question")
    ids = _queue(request, store, kind)
    at = ids.index(wanted) if wanted in ids else fields.number("at")
    return {
        "kind": kind,
        "at": at,
        "total": len(ids),
        "more": len(ids) == reviewing.MOST_QUESTIONS,
        "question": reviewing.question(store, ids[at]) if at < len(ids) else None,
        "last": next((d for d in reversed(store.decisions.all()) if not d.undone_at), None),
    }


def decisions(request: Request, store: Store, fields: Fields) -> Context:
    return {"page": exploring.decisions(store, fields.number("offset"), ROWS)}


def downloads(request: Request, store: Store, fields: Fields) -> Context:
    return {"offers": OFFERS, "document_count": len(store.documents)}


def blank_trial(request: Request, store: Store | None = None, fields: Fields | None = None) -> Context:
    return {"text": "", "lang": "", "part": None, "problem": None, "longest": LONGEST_TRIAL}


def trial(request: Request) -> Response:
    """A text that is refused stays in its box."""
    fields, explorer = Fields.of_form(request), explorer_of(request)
    text, lang = fields.text("text").replace("\r\n", "\n"), fields.text("lang")
    context = blank_trial(request) | {"text": text, "lang": lang, "store_name": explorer.path.name}
    try:
        context["part"] = explorer.trial(text, lang or None).part
    except SamewhoError as error:
        context["problem"] = str(error)
    return render(request, "try", 400 if context["problem"] else 200, **context)


def decide(request: Request) -> Response:
    fields = Fields.of_form(request)
    decision = explorer_of(request).correct(fields.correction())
    back = fields.text("back") if _LOCAL.fullmatch(fields.text("back")) else "/decisions"
    return RedirectResponse(f"{back}{'&' if '?' in back else '?'}done={decision.number}", 303)


def undo_in_review(request: Request) -> Response:
    """Goes back to the question that the undoing has opened again."""
    fields, explorer = Fields.of_form(request), explorer_of(request)
    kind = fields.text("kind")
    with explorer.reading() as store:
        before = set(_queue(request, store, kind))
    decision = explorer.correct(fields.correction())
    with explorer.reading() as store:
        opened = next((id for id in _queue(request, store, kind) if id not in before), None)
    return RedirectResponse(address("/review", kind=kind, question=opened, done=decision.number), 303)


def _page(path: str, template: str, view: Callable[[Request, Store, Fields], Context]) -> Route:
    def endpoint(request: Request) -> Response:
        explorer, fields = explorer_of(request), Fields.of_query(request)
        with explorer.reading() as store:
            context = view(request, store, fields)
            context["done"] = exploring.outcome(store, fields.number("done"))
            context["waiting"] = store.documents.waiting()
        return render(request, template, store_name=explorer.path.name, **context)

    return Route(path, endpoint)


ROUTES = [
    _page("/", "entities", entities),
    _page("/namesakes", "namesakes", namesakes),
    _page("/entities/{id}", "entity", entity),
    _page("/entities/{id}/merge", "merge", merge),
    _page("/documents", "documents", documents),
    _page("/document", "document", document),
    _page("/link", "link", link),
    _page("/review", "review", review),
    _page("/decisions", "decisions", decisions),
    _page("/try", "try", blank_trial),
    _page("/downloads", "downloads", downloads),
    Route("/try", trial, methods=["POST"]),
    Route("/decisions", decide, methods=["POST"]),
    Route("/review", undo_in_review, methods=["POST"]),
]
