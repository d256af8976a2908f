"""The JSON API. docs/api.md describes it, and what it says there is a promise."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any, TypeVar

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from samewho.export.findings import connection_record
from samewho.export.highlight import printable
from samewho.export.records import (
    decision_record,
    document_record,
    entity_record,
    json_line,
    located_mention_record,
    reasons_record,
)
from samewho.query import connections, decisions, documents, entities, namesakes, quotations, review, skipped, states
from samewho.query.appearances import Appearance, Appearances
from samewho.query.explanations import explain
from samewho.query.paging import Page
from samewho.query.passages import passages
from samewho.store import Store
from samewho.web.downloads import export
from samewho.web.fields import Fields, explorer_of
from samewho.web.uploads import uploaded

T = TypeVar("T")
Record = dict[str, Any]

LIMIT, MOST = 50, 500
# The characters on each side of a mention, in a passage.
_MARGIN = 60


def respond(record: Mapping[str, Any], status: int = 200) -> Response:
    return Response(json_line(record).encode(errors="replace"), status, media_type="application/json")


def _window(fields: Fields, limit: int = LIMIT, most: int = MOST) -> tuple[int, int]:
    return fields.number("offset"), fields.number("limit", limit, 1, most)


def _paged(page: Page[T], record: Callable[[T], Record]) -> Record:
    items = list(map(record, page.items))
    return {"items": items, "total": page.total, "offset": page.offset, "limit": page.limit, "next": page.next}


def _appearance(found: Appearance) -> Record:
    document = found.document
    return {
        "id": document.id,
        "title": found.title,
        "date": found.date,
        "mention_count": found.mention_count,
        "mentions": list(map(located_mention_record, document.mentions)),
        "passages": [printable("".join(text for text, _ in parts)) for parts in found.passages(_MARGIN)],
    }


def get_entities(request: Request, store: Store, fields: Fields) -> Record:
    search, type, sort = fields.text("search"), fields.text("type") or None, fields.text("sort", "documents")
    return _paged(entities.search_page(store, search, type, sort, *_window(fields))[0], entity_record)


def get_entity(request: Request, store: Store, fields: Fields) -> Record:
    appearances = Appearances(store, request.path_params["id"])
    found, company = appearances.entity, appearances.cooccurrences(LIMIT)
    return entity_record(found) | {
        "state": states.of_entity(store, found),
        "namesakes": [id for id in namesakes.called(store, found.name) if id != found.id],
        "timeline": [{"period": key, "documents": count} for key, count in appearances.timeline()],
        "appears_with": [{"id": e.id, "name": e.name, "type": e.type, "documents": n} for e, n in company.entities],
        "appears_with_sample": company.sample,
    }


def get_appearances(request: Request, store: Store, fields: Fields) -> Record:
    appearances = Appearances(store, request.path_params["id"])
    page = appearances.page(*_window(fields), beside=fields.text("with"), period=fields.text("period"))
    return _paged(page, _appearance)


def get_documents(request: Request, store: Store, fields: Fields) -> Record:
    return _paged(documents.search(store, fields.text("search"), *_window(fields)), documents.Heading._asdict)


def get_skipped(request: Request, store: Store, fields: Fields) -> Record:
    return _paged(skipped.page(store, "", *_window(fields)), asdict)


def get_document(request: Request, store: Store, fields: Fields) -> Record:
    found = documents.by_id(store, fields.text("id"))
    return document_record(found, entities.in_document(store, found)) | {"state": states.of_document(store, found.id)}


def get_explanation(request: Request, store: Store, fields: Fields) -> Record:
    return explain(store, fields.text("first"), fields.text("second")).as_json()


def get_review(request: Request, store: Store, fields: Fields) -> Record:
    def question(id: str) -> Record:
        found = review.question(store, id)
        sides = [
            {
                "entity": side.entity.id,
                "state": states.of_entity(store, side.entity),
                "name": side.name,
                "document_count": side.document_count,
                "examples": list(map(_appearance, side.examples)),
            }
            for side in found.sides
        ]
        return {"id": id, "kind": found.kind, "confidence": found.confidence, "sides": sides} | reasons_record(
            found.reasons
        )

    queue = explorer_of(request).queue
    return _paged(queue.page(store, fields.text("kind") or None, *_window(fields, 1, 50)), question)


def get_decisions(request: Request, store: Store, fields: Fields) -> Record:
    return _paged(decisions.latest_first(store, *_window(fields)), asdict)


def get_passages(request: Request, store: Store, fields: Fields) -> Record:
    return _paged(passages(store, fields.search(store)).page(*_window(fields)), asdict)


def get_quotes(request: Request, store: Store, fields: Fields) -> Record:
    speaker = entities.by_id_or_name(store, key)[0].id if (key := fields.text("entity")) else None
    return _paged(quotations.quotations(store, speaker).page(*_window(fields)), asdict)


def get_related(request: Request, store: Store, fields: Fields) -> Record:
    found = connections.related(store, entities.by_id(store, request.path_params["id"]), fields.text("type") or None)
    return _paged(found.page(*_window(fields, 20, 100)), connection_record)


def get_path(request: Request, store: Store, fields: Fields) -> Record:
    ends = entities.by_id(store, request.path_params["id"]), entities.by_id_or_name(store, fields.text("to"))[0]
    return {"steps": list(map(connection_record, connections.path(store, *ends)))}


def get_screening(request: Request, store: Store, fields: Fields) -> Record:
    found = explorer_of(request).screenings.get(request.path_params["id"])
    page, counts = found.page(store, fields.text("view", "new"), *_window(fields))
    return _paged(page, asdict) | {"counts": counts}


async def add_screening(request: Request) -> Response:
    added = await uploaded(request)
    return respond({"id": added.id, "parties": len(added.parties), "warnings": added.warnings})


def decide(request: Request) -> Response:
    explorer = explorer_of(request)
    decision = explorer.correct(Fields.of_json(request).correction())
    with explorer.reading() as store:
        found = entities.of_decision(store, decision.number)
    return respond(decision_record(decision, found))


def trial(request: Request) -> Response:
    fields = Fields.of_json(request)
    return respond(explorer_of(request).trial(fields.text("text"), fields.text("lang") or None).record)


def _reading(path: str, view: Callable[[Request, Store, Fields], Record]) -> Route:
    def endpoint(request: Request) -> Response:
        with explorer_of(request).reading() as store:
            return respond(view(request, store, Fields.of_query(request)))

    return Route(path, endpoint)


ROUTES = [
    _reading("/entities", get_entities),
    _reading("/entities/{id}", get_entity),
    _reading("/entities/{id}/documents", get_appearances),
    _reading("/entities/{id}/related", get_related),
    _reading("/entities/{id}/path", get_path),
    _reading("/passages", get_passages),
    _reading("/quotes", get_quotes),
    _reading("/screenings/{id}", get_screening),
    Route("/screenings", add_screening, methods=["POST"]),
    _reading("/documents", get_documents),
    _reading("/document", get_document),
    _reading("/skipped", get_skipped),
    _reading("/explain", get_explanation),
    _reading("/review", get_review),
    _reading("/decisions", get_decisions),
    Route("/decisions", decide, methods=["POST"]),
    Route("/try", trial, methods=["POST"]),
    Route("/export", export),
]
