"""What the vocabularies of YAGO, DBpedia and Freebase say of a subject."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from urllib.parse import unquote

from samewho.core import EntityType, Gender
from samewho.knowledge.record import ANY_LANGUAGE, Record, id_scheme
from samewho.knowledge.sources.draft import DraftRecord, roots
from samewho.knowledge.sources.triples import Triple

_NAMESPACES = re.compile(
    r"https?://(?:(?P<yago>yago-knowledge\.org/resource/)|(?P<dbpedia>dbpedia\.org/resource/)"
    r"|(?P<esdbpedia>es\.dbpedia\.org/resource/)"
    r"|(?P<dbo>dbpedia\.org/ontology/)|(?P<freebase>rdf\.(?:freebase|basekb)\.com/ns/)|(?P<schema>schema\.org/)"
    r"|(?P<foaf>xmlns\.com/foaf/0\.1/)|(?P<geonames>sws\.geonames\.org/)|(?P<wikidata>(?:www\.)?wikidata\.org/entity/))"
)
ROOTS = roots(
    PER="schema:Person foaf:Person dbo:Person freebase:people.person yago:wordnet_person_100007846",
    LOC="schema:Place schema:AdministrativeArea schema:Country schema:City schema:Landform dbo:Place dbo:Location "
    "dbo:PopulatedPlace dbo:Settlement dbo:City dbo:Country freebase:location.location yago:yagoGeoEntity",
    ORG="schema:Organization schema:Corporation schema:MusicGroup schema:SportsTeam schema:EducationalOrganization "
    "dbo:Organisation dbo:Company dbo:Band dbo:SportsTeam dbo:University dbo:PoliticalParty foaf:Organization "
    "freebase:organization.organization freebase:business.business_operation freebase:sports.sports_team "
    "freebase:music.musical_group yago:wordnet_organization_108008335",
    MISC="schema:CreativeWork schema:Movie schema:Book schema:Event schema:Product dbo:Work dbo:Event "
    "freebase:film.film freebase:book.written_work freebase:music.album freebase:tv.tv_program freebase:time.event",
)
# By the last part of a predicate's address, which the three share where they mean the same.
_PREDICATES = {
    "name": "label prefLabel type.object.name",
    "alias": "name alternateName altLabel alias birthName nick redirectedFrom common.topic.alias "
    "base.schemastaging.context_name.official_name",
    "description": "comment description abstract common.topic.description",
    "class": "type type.object.type P31",
    "parent": "subClassOf P279",
    "category": "subject hasOccupation occupation profession people.person.profession P106",
    "title": "office title jobTitle personFunction P39",
    "gender": "gender hasGender people.person.gender P21",
    "popularity": "refCount",
    "page": "mainEntityOfPage isPrimaryTopicOf hasWikipediaUrl sameAs",
    "key": "type.object.key",
    "redirect": "wikiPageRedirects",
    "disambiguation": "wikiPageDisambiguates",
}
_FIELDS = {predicate: field for field, listed in _PREDICATES.items() for predicate in listed.split()}
# The extracts of YAGO3 have no classes, but each relation holds between things of known types.
_RELATIONS: dict[str, tuple[EntityType | None, EntityType | None]] = {
    **dict.fromkeys(("playsFor", "isAffiliatedTo", "graduatedFrom", "worksAt"), ("PER", "ORG")),
    **dict.fromkeys(("wasBornIn", "diedIn", "livesIn", "isCitizenOf", "isPoliticianOf"), ("PER", "LOC")),
    **dict.fromkeys(("hasChild", "isMarriedTo", "influences", "hasAcademicAdvisor"), ("PER", "PER")),
    **dict.fromkeys(("actedIn", "directed", "edited", "wroteMusicFor"), ("PER", "MISC")),
    **dict.fromkeys(("hasCapital", "isConnectedTo", "dealsWith", "hasNeighbor"), ("LOC", "LOC")),
    "isLocatedIn": (None, "LOC"),
}
_GENDERS: dict[str, Gender] = dict.fromkeys(("female", "m.02zsn", "q6581072", "female_gender"), "female")
_GENDERS |= dict.fromkeys(("male", "m.05zppz", "q6581097", "male_gender"), "male")
# The subjects that belong to a vocabulary, not to the world.
_VOCABULARY = re.compile(
    r"dbpedia:(?:Category|Template|File):|esdbpedia:(?:Categoría|Plantilla|Archivo|Anexo):"
    r"|dbo:|schema:|freebase:(?![mg]\.)|yago:(?:wordnet|wikicat)_"
)
# DBpedia's node for one post or one spell at a club, such as "Ilse_Varnhagen__PersonFunction__1".
_INTERMEDIATE = re.compile(r"(?:es)?dbpedia:.*[^_]__(?:[A-Za-z]+__)?\d+$")
# YAGO's stand-in for some unnamed member of a class, as in "has as occupation a harbour pilot".
_GENERIC = "_generic_instance"
_SAYS_NOTHING = re.compile(r"owl#|dbo:Agent|schema:Thing|freebase:(?:common|base|user|type)\.")
_ARTICLE = re.compile(r"https?://([\w-]+)\.wikipedia\.org/wiki/(.+)")
# YAGO writes a character as "_u0028_", and Freebase as "$0028".
_ESCAPE = re.compile(r"_u([0-9A-F]{4})_|\$([0-9A-F]{4})")
_DRESSING = re.compile(r"^(?:Category:|Categoría:|wordnet_|wikicat_)|_(?:Q\d+|\d{9})$")
_BRACKETS = re.compile(r"\s*\([^()]*\)$")
_FIRST_SENTENCE = re.compile(r".{40,}?[a-z)]{2}\.(?=\s+[A-Z]|$)", re.DOTALL)
_LONGEST_DESCRIPTION = 300


def compact(address: str) -> str:
    """An id for an address: "dbpedia:Berlin", "freebase:m.0tc7" or "Q64". A generic instance has its class's."""
    found = _NAMESPACES.match(address)
    if not found:
        return address
    local = unquote(address[found.end() :]).removesuffix(_GENERIC)
    return local if found.lastgroup == "wikidata" else f"{found.lastgroup}:{local.rstrip('/')}"


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: chr(int(found[1] or found[2], 16)), text).replace("_", " ")


def implied_label(id: str) -> str:
    """The words in an id, for a class or a resource that comes without a label. An opaque id has none."""
    scheme = id_scheme(id)
    local = id.partition(":")[2]
    if scheme in ("yago", "dbpedia", "esdbpedia") and not _INTERMEDIATE.match(id):
        return " ".join(_unescaped(_DRESSING.sub("", local)).split())
    if scheme in ("dbo", "schema", "foaf"):
        return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", local).lower()
    return local.rpartition(".")[2].replace("_", " ") if scheme == "freebase" and _VOCABULARY.match(id) else ""


@lru_cache(maxsize=1 << 12)
def _local_name(predicate: str) -> str:
    # DBpedia's raw infobox properties are too noisy to use, and Lexvo's labels are phrases that may describe.
    if "dbpedia.org/property/" in predicate and not predicate.endswith("refCount"):
        return ""
    return "alias" if "lexvo.org" in predicate else re.split("[/#]", predicate)[-1]


def _draft(id: str) -> DraftRecord:
    name = implied_label(id)
    record = Record(id=id, wikipedia=name if id.startswith("dbpedia:") else "")
    is_entity = not (_VOCABULARY.match(id) or _INTERMEDIATE.match(id))
    return DraftRecord(record, is_entity=is_entity, implied_name=_BRACKETS.sub("", name))


def read_rdf(triples: Iterable[Triple], langs: Sequence[str]) -> Iterator[DraftRecord]:
    """A draft for each run of triples on one subject. The build joins the runs, so their order is free."""
    for subject, run in groupby(triples, key=lambda triple: triple[0]):
        if subject.endswith(_GENERIC):
            continue
        draft, languages, told = _draft(compact(subject)), set(), False
        intermediate = _INTERMEDIATE.match(draft.record.id)
        for _, predicate, value, lang in run:
            name = _local_name(predicate)
            # Whoever points to an intermediate node gets its title.
            field = "name" if intermediate and name == "title" else _FIELDS.get(name)
            if field == "name" and lang:
                languages.add(lang.partition("-")[0])
            if field == "redirect":
                target = _draft(compact(value))
                target.record.aliases = {ANY_LANGUAGE: [draft.implied_name]} if draft.implied_name else {}
                draft.is_entity = False
                yield target
            elif field and (not lang or lang in langs or lang == ANY_LANGUAGE):
                if lang is None:
                    _add_resource(draft, field, value)
                else:
                    _add_literal(draft.record, field, " ".join(value.split()), lang or ANY_LANGUAGE, langs)
            elif name in _RELATIONS and lang is None:
                other = _draft(compact(value))
                draft.record.type = draft.record.type or _RELATIONS[name][0]
                other.record.type = _RELATIONS[name][1]
                draft.category_ids.append(other.record.id)
                yield other
            told = told or bool(field) or name in _RELATIONS
        if told:
            # A subject has a label in about as many languages as it has Wikipedias.
            draft.record.popularity = draft.record.popularity or (len(languages) if len(languages) > 1 else 0)
            yield draft


def _add_literal(record: Record, field: str, text: str, lang: str, langs: Sequence[str]) -> None:
    if field == "name" and lang not in record.names:
        record.names[lang] = _BRACKETS.sub("", text) or text
    elif field in ("name", "alias"):
        record.aliases.setdefault(lang, []).append(text)
    elif field == "description" and (not record.description or lang == langs[0]):
        sentence = _FIRST_SENTENCE.match(text[:_LONGEST_DESCRIPTION])
        record.description = sentence[0] if sentence else text[:_LONGEST_DESCRIPTION]
    elif field in ("category", "title"):
        (record.categories if field == "category" else record.titles).append(text)
    elif field == "gender":
        record.gender = _GENDERS.get(text.lower())
    elif field == "popularity" and text.isdecimal():
        record.popularity = int(text[:15])
    elif field == "key" and text.startswith("/wikipedia/en_title/"):
        record.wikipedia = _unescaped(text.removeprefix("/wikipedia/en_title/"))
    elif field == "page":
        _add_page(record, text)


def _add_page(record: Record, address: str) -> None:
    if found := _ARTICLE.match(address):
        record.wikipedia = unquote(found[2]).replace("_", " ") if found[1] == "en" else record.wikipedia
    elif id_scheme(id := compact(address)) in ("Q", "freebase", "geonames", "dbpedia", "esdbpedia", "yago"):
        record.same_as.append(id)


def _add_resource(draft: DraftRecord, field: str, address: str) -> None:
    id = compact(address)
    if field == "class" and not _SAYS_NOTHING.search(id):
        draft.classes.append(id)
        draft.category_ids += [] if ROOTS.get(id) == "PER" else [id]
    elif field == "parent":
        draft.parents.append(id)
        draft.is_entity = False
    elif field in ("category", "title"):
        (draft.category_ids if field == "category" else draft.title_ids).append(id)
    elif field == "gender":
        draft.record.gender = _GENDERS.get(id.rpartition(":")[2].lower())
    elif field == "page":
        _add_page(draft.record, address)
    elif field == "disambiguation":
        draft.is_entity = False
