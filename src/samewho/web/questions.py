"""The pages that ask the corpus: search, quotations, connections and screening."""

from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from samewho.core import InputError, NotFoundError
from samewho.export.findings import HIT_COLUMNS, hit_rows
from samewho.export.tables import csv_lines
from samewho.query import connections, entities, quotations, screening
from samewho.query.passages import Search, passages
from samewho.store import Store
from samewho.web.charts import NEIGHBOURS, graph
from samewho.web.fields import Fields, explorer_of
from samewho.web.wording import message

Context = dict[str, Any]

PASSAGES, QUOTATIONS, PARTIES, ENTITIES = 20, 30, 20, 6


def search_page(request: Request, store: Store, fields: Fields) -> Context:
    """A filter that cannot be used stays in its box, with the reason."""
    search, offset, page, problem = Search(query=fields.text("search")), fields.number("offset"), None, None
    try:
        search = fields.search(store)
        page = passages(store, search).page(offset, PASSAGES) if search else None
    except (InputError, NotFoundError) as error:
        problem = message(str(error))
    named = search.query.strip() and not offset
    return {
        "search": search,
        "chosen": [entities.by_id(store, id) for id in search.entities],
        "found": entities.search(store, search.query.strip('"“” ')).page(0, ENTITIES) if named else None,
        "page": page,
        "problem": problem,
    }


def quotes_page(request: Request, store: Store, fields: Fields) -> Context:
    speaker = entities.by_id(store, fields.text("entity")) if fields.text("entity") else None
    page = quotations.quotations(store, speaker.id if speaker else None).page(fields.number("offset"), QUOTATIONS)
    return {"speaker": speaker, "page": page, "unsearched": quotations.unsearched(store)}


def related_page(request: Request, store: Store, fields: Fields) -> Context:
    entity, type = entities.by_id(store, request.path_params["id"]), fields.text("type").upper()
    page = connections.related(store, entity, type or None).page(fields.number("offset"), NEIGHBOURS)
    drawn = graph(page.items, connections.ties(store, [each.entity.id for each in page.items]))
    return {"entity": entity, "type": type, "page": page, "drawn": drawn}


def path_page(request: Request, store: Store, fields: Fields) -> Context:
    """`to` is an id or, as typed, a name. Where several entities answer to it, the others are offered."""
    entity, to = entities.by_id(store, request.path_params["id"]), fields.text("to").strip()
    exact = entities.get(store, to)
    found = [
        each
        for each in ([exact] if exact else entities.search(store, to)[: ENTITIES * bool(to)])
        if each.id != entity.id
    ]
    steps = connections.path(store, entity, found[0]) if found else []
    return {"entity": entity, "to": exact.name if exact else to, "found": found, "steps": steps}


def lists_page(request: Request, store: Store | None = None, fields: Fields | None = None) -> Context:
    return {"earlier": explorer_of(request).screenings.latest_first(), "problem": None}


def screening_page(request: Request, store: Store, fields: Fields) -> Context:
    found, view = explorer_of(request).screenings.get(request.path_params["id"]), fields.text("view", "new")
    page, counts = found.page(store, view, fields.number("offset"), PARTIES)
    return {"screening": found, "view": view, "page": page, "counts": counts}


def screening_table(request: Request) -> Response:
    explorer = explorer_of(request)
    with explorer.reading() as store:
        parties = explorer.screenings.get(request.path_params["id"]).answers(store, reviewed=True)
        rows = hit_rows(screening.with_passages(store, party) if party.hits else party for party in parties)
        table = "".join(csv_lines(HIT_COLUMNS, rows)).encode(errors="replace")
    return Response(
        table, media_type="text/csv", headers={"Content-Disposition": 'attachment; filename="screening.csv"'}
    )
