"""The JSON API. docs/explorer.md describes it, and what it says there is a promise."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any, TypeVar

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from samewho.core import Mention
from samewho.corpus import exploring, perusing, reviewing
from samewho.corpus.explaining import explain
from samewho.corpus.exploring import Appearance, Page, Presence
from samewho.corpus.exporting import entities_in
from samewho.entities.explanation import Reason
from samewho.export.highlight import passages
from samewho.export.records import document_record, entity_record, json_line, mention_record
from samewho.store import Store
from samewho.web.downloads import export
from samewho.web.fields import Fields, explorer_of

T = TypeVar("T")
Record = dict[str, Any]

LIMIT, MOST = 50, 500


def respond(record: Mapping[str, Any], status: int = 200) -> Response:
    return Response(json_line(record).encode(errors="replace"), status, media_type="application/json")


def _window(fields: Fields, limit: int = LIMIT, most: int = MOST) -> tuple[int, int]:
    return fields.number("offset"), fields.number("limit", limit, 1, most)


def _paged(page: Page[T], record: Callable[[T], Record]) -> Record:
    items = list(map(record, page.items))
    return {"items": items, "total": page.total, "offset": page.offset, "limit": page.limit, "next": page.next}


def _mention(mention: Mention) -> Record:
    return {"document": mention.document, "text": mention.text, **mention_record(mention)}


def _appearance(found: Appearance) -> Record:
    document = found.document
    return {
        "id": document.id,
        "title": found.title,
        "date": found.date,
        "mention_count": found.mention_count,
        "mentions": list(map(_mention, document.mentions)),
        "passages": ["".join(text for text, _ in parts) for parts in passages(document.text, document.mentions)],
    }


def _sides(reasons: list[Reason] | tuple[Reason, ...]) -> Record:
    return {side: [text for sign, text in reasons if sign == (side == "for")] for side in ("for", "against")}


def entities(request: Request, store: Store, fields: Fields) -> Record:
    search, type, sort = fields.text("search"), fields.text("type") or None, fields.text("sort", "documents")
    return _paged(exploring.find_entities(store, search, type, sort, *_window(fields))[0], entity_record)


def entity(request: Request, store: Store, fields: Fields) -> Record:
    presence = Presence(store, request.path_params["id"])
    found, company = presence.entity, presence.company(LIMIT)
    return entity_record(found) | {
        "namesakes": [id for id in exploring.namesakes(store, found.name) if id != found.id],
        "timeline": [{"period": key, "documents": count} for key, count in presence.timeline()],
        "appears_with": [{"id": e.id, "name": e.name, "type": e.type, "documents": n} for e, n in company.entities],
        "appears_with_sample": company.sample,
    }


def mentions(request: Request, store: Store, fields: Fields) -> Record:
    presence = Presence(store, request.path_params["id"])
    page = presence.appearances(*_window(fields), beside=fields.text("with"), period=fields.text("period"))
    return _paged(page, _appearance)


def documents(request: Request, store: Store, fields: Fields) -> Record:
    return _paged(perusing.find_documents(store, fields.text("search"), *_window(fields)), perusing.Listed._asdict)


def document(request: Request, store: Store, fields: Fields) -> Record:
    found = store.documents.get(fields.text("id"))
    return document_record(found, entities_in(store, found))


def explanation(request: Request, store: Store, fields: Fields) -> Record:
    found = explain(store, fields.text("first"), fields.text("second"))
    record = {"together": found.together, "verdict": found.verdict, "mentions": list(map(_mention, found.mentions))}
    return record | _sides(found.reasons)


def review(request: Request, store: Store, fields: Fields) -> Record:
    def question(id: str) -> Record:
        found = reviewing.question(store, id)
        sides = [
            {
                "entity": side.entity.id,
                "name": side.name,
                "document_count": side.document_count,
                "examples": list(map(_appearance, side.examples)),
            }
            for side in found.sides
        ]
        return {"id": id, "kind": found.kind, "confidence": found.confidence, "sides": sides} | _sides(found.reasons)

    queue = explorer_of(request).queue
    return _paged(queue.page(store, fields.text("kind") or None, *_window(fields, 1, 50)), question)


def decisions(request: Request, store: Store, fields: Fields) -> Record:
    return _paged(exploring.decisions(store, *_window(fields)), asdict)


def decide(request: Request) -> Response:
    explorer = explorer_of(request)
    decision = explorer.correct(Fields.of_json(request).correction())
    with explorer.reading() as store:
        found = store.entities.decided(decision.number)
    return respond(asdict(decision) | {"entities": list(map(entity_record, found))})


def trial(request: Request) -> Response:
    fields = Fields.of_json(request)
    return respond(explorer_of(request).trial(fields.text("text"), fields.text("lang") or None).record)


def _reading(path: str, view: Callable[[Request, Store, Fields], Record]) -> Route:
    def endpoint(request: Request) -> Response:
        with explorer_of(request).reading() as store:
            return respond(view(request, store, Fields.of_query(request)))

    return Route(path, endpoint)


ROUTES = [
    _reading("/entities", entities),
    _reading("/entities/{id}", entity),
    _reading("/entities/{id}/documents", mentions),
    _reading("/documents", documents),
    _reading("/document", document),
    _reading("/explain", explanation),
    _reading("/review", review),
    _reading("/decisions", decisions),
    Route("/decisions", decide, methods=["POST"]),
    Route("/try", trial, methods=["POST"]),
    Route("/export", export),
]
