"""The pages. Each view gives what its template shows, and may name another "template"."""

from collections.abc import Callable
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from samewho.core import SamewhoError
from samewho.corpus.assigning import assignment_at
from samewho.query import connections, decisions, documents, entities, namesakes, quotations, review, skipped, states
from samewho.query.appearances import Appearances
from samewho.query.parts import part_at
from samewho.query.passages import Search, passages
from samewho.query.timeline import date_of
from samewho.query.trails import trail_of
from samewho.store import Store
from samewho.web import questions
from samewho.web.charts import NEAREST, graph
from samewho.web.downloads import OFFERS, export
from samewho.web.explorer import LONGEST_TRIAL
from samewho.web.fields import Fields, explorer_of
from samewho.web.rendering import render
from samewho.web.wording import account, message

Context = dict[str, Any]

ROWS, DOCUMENTS, COMPANIONS, SAID = 50, 20, 15, 3
# How many namesakes stand side by side in a search, and on their own page.
BESIDE, NAMESAKES = 3, 12
# How many entities are offered for a mention, of those near it and of those that a search finds.
CANDIDATES = 8
# How many of the commonest reasons the skipped files can be filtered by.
CAUSES = 12


def entities_page(request: Request, store: Store, fields: Fields) -> Context:
    search, type, sort = fields.text("search"), fields.text("type").upper(), fields.text("sort", "documents")
    page, counts = entities.search_page(store, search, type or None, sort, fields.number("offset"), ROWS)
    sets = namesakes.among(store, page.items)
    sought = None if page.offset else namesakes.sought(sets, page.items[:BESIDE], search)
    beside = namesakes.side_by_side(store, sets[sought], 0, BESIDE) if sought else None
    return {
        "page": page,
        "counts": counts,
        "search": search,
        "type": type,
        "sort": sort,
        "namesakes": {name: len(ids) for name, ids in sets.items()},
        "sought": sought,
        "beside": beside,
        "passages": passages(store, Search(query=search)).page(0, SAID) if search.strip() and not page.offset else None,
        "states": states.of_entities(store, [each.entity for each in beside.items]) if beside else {},
        "questions": explorer_of(request).queue.page(store, None, 0, 1).total,
        "most_questions": review.MOST_QUESTIONS,
        "document_count": len(store.documents),
        "skipped_count": skipped.count(store),
    }


def namesakes_page(request: Request, store: Store, fields: Fields) -> Context:
    name = fields.text("name")
    page = namesakes.side_by_side(store, namesakes.called(store, name), fields.number("offset"), NAMESAKES)
    return {"name": name, "page": page, "states": states.of_entities(store, [each.entity for each in page.items])}


def entity_page(request: Request, store: Store, fields: Fields) -> Context:
    asked, beside, period = request.path_params["id"], fields.text("with"), fields.text("period")
    if entities.get(store, asked) is None and (rejection := store.decisions.rejection_of(asked)):
        return {"template": "rejected", "rejection": account(store, rejection)}
    appearances = Appearances(store, asked)
    companions = connections.companions(store, appearances.entity.id)[:NEAREST]
    nearest = connections.connections(store, appearances.entity, companions, shown=False)[:]
    return {
        "entity": appearances.entity,
        "asked": asked,
        "state": states.of_entity(store, appearances.entity),
        "corrections": [account(store, decision) for decision in appearances.entity.decisions[-3:]],
        "page": appearances.page(fields.number("offset"), DOCUMENTS, beside=beside, period=period),
        "beside": beside and entities.by_id(store, beside),
        "period": period,
        "timeline": appearances.timeline(),
        "nearest": nearest,
        "drawn": graph(nearest, connections.ties(store, [each.id for each in companions]), small=True),
        "said": quotations.quotations(store, appearances.entity.id).page(0, SAID),
        "company": appearances.cooccurrences(COMPANIONS),
        "namesakes": len(namesakes.called(store, appearances.entity.name)) - 1,
    }


def merge_page(request: Request, store: Store, fields: Fields) -> Context:
    found, search = entities.by_id(store, request.path_params["id"]), fields.text("search")
    page = namesakes.to_merge_with(store, found, search, fields.number("offset"), ROWS)
    return {"entity": found, "search": search, "page": page, "states": states.of_entities(store, [found, *page.items])}


def documents_page(request: Request, store: Store, fields: Fields) -> Context:
    search = fields.text("search")
    page = documents.search(store, search, fields.number("offset"), ROWS)
    return {"search": search, "page": page, "skipped_count": skipped.count(store)}


def skipped_page(request: Request, store: Store, fields: Fields) -> Context:
    cause = fields.text("cause")
    return {
        "cause": cause,
        "causes": skipped.causes(store)[:CAUSES],
        "page": skipped.page(store, cause, fields.number("offset"), ROWS),
        "skipped_count": skipped.count(store),
    }


def document_page(request: Request, store: Store, fields: Fields) -> Context:
    at = fields.number("at", -1)
    part = part_at(store, fields.text("id"), max(at, fields.number("part")))
    return {
        "part": part,
        "passage": fields.flag("passage"),
        "at": at,
        "end": fields.number("end"),
        "date": date_of(part.document.metadata),
    }


def link_page(request: Request, store: Store, fields: Fields) -> Context:
    trail = trail_of(store, fields.text("document"), fields.number("start"), fields.number("end"))
    return {"link": trail, "decided": trail.decision and account(store, trail.decision)}


def assign_page(request: Request, store: Store, fields: Fields) -> Context:
    id, search = fields.text("document"), fields.text("search")
    found = assignment_at(store, id, fields.number("start"), fields.number("end"))
    # A name that was missed is most likely that of an entity which is known by it.
    sought = search or (found.mention.text if found.missed and not found.quotation else "")
    others = entities.search_page(store, sought, None, "documents", 0, CANDIDATES)[0] if sought else None
    nearby = [] if search else [e for e in found.nearby[:CANDIDATES] if not (others and e in others.items)]
    return {
        "assignment": found,
        "search": search,
        "others": others,
        "nearby": nearby,
        "states": states.of_entities(store, [*nearby, *(others.items if others else ())]),
        "state": states.of_document(store, id),
    }


def review_page(request: Request, store: Store, fields: Fields) -> Context:
    """`at` counts the questions that were skipped. A `question` that is asked for comes whatever its rank."""
    kind, wanted, at = fields.text("kind"), fields.text("question"), fields.number("at")
    ids = list(explorer_of(request).queue.page(store, kind or None, 0, review.MOST_QUESTIONS).items)
    id = wanted if review.is_open(store, wanted) else ids[at] if at < len(ids) else None
    question, answers = review.question(store, id) if id else None, review.answers(store)
    return {
        "kind": kind,
        "at": at,
        # Where Skip leads: past this question, if it is the one that the queue has here.
        "following": at + (ids[at : at + 1] == [id]),
        "total": len(ids),
        "more": len(ids) == review.MOST_QUESTIONS,
        "question": question,
        "states": states.of_entities(store, [side.entity for side in question.sides]) if question else {},
        "answered": answers.total,
        "last": answers.last and account(store, answers.last),
        "changed": fields.flag("changed"),
    }


def decisions_page(request: Request, store: Store, fields: Fields) -> Context:
    page = decisions.latest_first(store, fields.number("offset"), ROWS)
    return {"page": page, "accounts": [account(store, decision) for decision in page.items]}


def downloads_page(request: Request, store: Store, fields: Fields) -> Context:
    return {"offers": OFFERS, "document_count": len(store.documents), "problem": None}


def blank_trial(request: Request, store: Store | None = None, fields: Fields | None = None) -> Context:
    return {"text": "", "lang": "", "part": None, "problem": None, "longest": LONGEST_TRIAL}


def download(request: Request) -> Response:
    """One that cannot start says why on the page that offered it."""
    try:
        return export(request)
    except SamewhoError as error:
        context = {"offers": OFFERS, "document_count": None, "problem": message(str(error), for_terminal=True)}
        return render(request, "downloads", 400, store_name=explorer_of(request).path.name, **context)


def _page(path: str, template: str, view: Callable[[Request, Store, Fields], Context]) -> Route:
    def endpoint(request: Request) -> Response:
        explorer, fields = explorer_of(request), Fields.of_query(request)
        with explorer.reading() as store:
            context = view(request, store, fields)
            done = decisions.by_number(store, fields.number("done"))
            context["done"] = done and account(store, done)
            context["waiting"] = store.documents.waiting()
        return render(request, context.pop("template", template), store_name=explorer.path.name, **context)

    return Route(path, endpoint)


ROUTES = [
    _page("/", "entities", entities_page),
    _page("/namesakes", "namesakes", namesakes_page),
    _page("/entities/{id}", "entity", entity_page),
    _page("/entities/{id}/merge", "merge", merge_page),
    _page("/entities/{id}/related", "related", questions.related_page),
    _page("/entities/{id}/path", "path", questions.path_page),
    _page("/search", "search", questions.search_page),
    _page("/quotes", "quotes", questions.quotes_page),
    _page("/screen", "lists", questions.lists_page),
    _page("/screen/{id}", "screening", questions.screening_page),
    Route("/screen/{id}/csv", questions.screening_table),
    _page("/documents", "documents", documents_page),
    _page("/skipped", "skipped", skipped_page),
    _page("/document", "document", document_page),
    _page("/link", "link", link_page),
    _page("/assign", "assign", assign_page),
    _page("/review", "review", review_page),
    _page("/decisions", "decisions", decisions_page),
    _page("/try", "try", blank_trial),
    _page("/downloads", "downloads", downloads_page),
    Route("/download", download),
]
