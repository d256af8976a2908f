"""The pages. Each view gives what its template shows."""

import re
from collections.abc import Callable
from typing import Any

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from samewho.core import SamewhoError
from samewho.query import decisions, documents, entities, namesakes, review
from samewho.query.appearances import Appearances
from samewho.query.explanations import trail_of
from samewho.query.parts import part_at
from samewho.query.timeline import date_of
from samewho.store import Store
from samewho.web.downloads import OFFERS
from samewho.web.explorer import LONGEST_TRIAL
from samewho.web.fields import Fields, explorer_of
from samewho.web.rendering import address, render

Context = dict[str, Any]

ROWS, DOCUMENTS, COMPANIONS = 50, 20, 15
# How many namesakes stand side by side in a search, and on their own page.
BESIDE, NAMESAKES = 3, 12
# A path on this server, where a form may ask to go back to.
_LOCAL = re.compile(r"/(?!/)[\w/?=&%+.~-]*", re.ASCII)


def entities_page(request: Request, store: Store, fields: Fields) -> Context:
    search, type, sort = fields.text("search"), fields.text("type").upper(), fields.text("sort", "documents")
    page, counts = entities.search_page(store, search, type or None, sort, fields.number("offset"), ROWS)
    sets = namesakes.among(store, page.items)
    sought = None if page.offset else namesakes.sought(sets, page.items[:BESIDE], search)
    return {
        "page": page,
        "counts": counts,
        "search": search,
        "type": type,
        "sort": sort,
        "namesakes": {name: len(ids) for name, ids in sets.items()},
        "sought": sought,
        "beside": sought and namesakes.side_by_side(store, sets[sought], 0, BESIDE),
        "document_count": len(store.documents),
    }


def namesakes_page(request: Request, store: Store, fields: Fields) -> Context:
    name = fields.text("name")
    page = namesakes.side_by_side(store, namesakes.called(store, name), fields.number("offset"), NAMESAKES)
    return {"name": name, "page": page}


def entity_page(request: Request, store: Store, fields: Fields) -> Context:
    appearances, beside, period = (
        Appearances(store, request.path_params["id"]),
        fields.text("with"),
        fields.text("period"),
    )
    return {
        "entity": appearances.entity,
        "asked": request.path_params["id"],
        "page": appearances.page(fields.number("offset"), DOCUMENTS, beside=beside, period=period),
        "beside": beside and entities.by_id(store, beside),
        "period": period,
        "timeline": appearances.timeline(),
        "company": appearances.cooccurrences(COMPANIONS),
        "namesakes": len(namesakes.called(store, appearances.entity.name)) - 1,
    }


def merge_page(request: Request, store: Store, fields: Fields) -> Context:
    found, search = entities.by_id(store, request.path_params["id"]), fields.text("search")
    if search:
        others = entities.search_page(store, search, None, "documents", 0, DOCUMENTS)[0].items
    else:
        others = namesakes.sharing_an_alias(store, found, DOCUMENTS)
    return {"entity": found, "search": search, "others": [other for other in others if other.id != found.id]}


def documents_page(request: Request, store: Store, fields: Fields) -> Context:
    search = fields.text("search")
    return {"search": search, "page": documents.search(store, search, fields.number("offset"), ROWS)}


def document_page(request: Request, store: Store, fields: Fields) -> Context:
    at = fields.number("at", -1)
    part = part_at(store, fields.text("id"), max(at, fields.number("part")))
    return {"part": part, "at": at, "date": date_of(part.document.metadata)}


def link_page(request: Request, store: Store, fields: Fields) -> Context:
    return {"link": trail_of(store, fields.text("document"), fields.number("start"), fields.number("end"))}


def _queue(request: Request, store: Store, kind: str) -> list[str]:
    return list(explorer_of(request).queue.page(store, kind or None, 0, review.MOST_QUESTIONS).items)


def review_page(request: Request, store: Store, fields: Fields) -> Context:
    kind, wanted = fields.text("kind"), fields.text("question")
    ids = _queue(request, store, kind)
    at = ids.index(wanted) if wanted in ids else fields.number("at")
    return {
        "kind": kind,
        "at": at,
        "total": len(ids),
        "more": len(ids) == review.MOST_QUESTIONS,
        "question": review.question(store, ids[at]) if at < len(ids) else None,
        "last": next(reversed(decisions.in_force(store)), None),
    }


def decisions_page(request: Request, store: Store, fields: Fields) -> Context:
    return {"page": decisions.latest_first(store, fields.number("offset"), ROWS)}


def downloads_page(request: Request, store: Store, fields: Fields) -> Context:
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
            context["done"] = decisions.outcome(store, fields.number("done"))
            context["waiting"] = store.documents.waiting()
        return render(request, template, store_name=explorer.path.name, **context)

    return Route(path, endpoint)


ROUTES = [
    _page("/", "entities", entities_page),
    _page("/namesakes", "namesakes", namesakes_page),
    _page("/entities/{id}", "entity", entity_page),
    _page("/entities/{id}/merge", "merge", merge_page),
    _page("/documents", "documents", documents_page),
    _page("/document", "document", document_page),
    _page("/link", "link", link_page),
    _page("/review", "review", review_page),
    _page("/decisions", "decisions", decisions_page),
    _page("/try", "try", blank_trial),
    _page("/downloads", "downloads", downloads_page),
    Route("/try", trial, methods=["POST"]),
    Route("/decisions", decide, methods=["POST"]),
    Route("/review", undo_in_review, methods=["POST"]),
]
