"""An item of Wikidata, as its dumps and its API give it."""

from collections.abc import Sequence
from typing import Any

from samewho.core import Gender
from samewho.knowledge.record import ANY_LANGUAGE, Record
from samewho.knowledge.sources.draft import DraftRecord, roots

# The tops of the hierarchy, and the commonest classes under them, so that an extract without its classes has types too.
ROOTS = roots(
    # human, fictional human, biblical human, person
    PER="Q5 Q15632617 Q20643955 Q215627",
    # geographic location, feature and region; administrative entity, settlement, city, big city, town, village,
    # capital, municipality, commune of France, country, sovereign state, historical country, US state, continent,
    # island, river, lake, mountain, architectural structure, building
    LOC="Q2221906 Q618123 Q82794 Q56061 Q486972 Q515 Q1549591 Q3957 Q532 Q5119 Q15284 Q484170 Q6256 Q3624078 Q3024240 "
    "Q35657 Q5107 Q23442 Q4022 Q23397 Q8502 Q811979 Q41176",
    # organisation, business, company, enterprise, public company, party, government agency, university, educational
    # institution, school, museum, hospital, sports club, football club, sports team, musical group, non-profit,
    # international organisation, newspaper
    ORG="Q43229 Q4830453 Q783794 Q6881511 Q891723 Q7278 Q327333 Q3918 Q2385804 Q3914 Q33506 Q16917 Q847017 Q476028 "
    "Q12973014 Q215380 Q163740 Q484652 Q11032",
    # work, creative work, film, album, literary work, television series, video game, software, event, occurrence,
    # award, language, product
    MISC="Q386724 Q17537576 Q11424 Q482994 Q7725634 Q5398426 Q7889 Q7397 Q1656682 Q1190554 Q618779 Q34770 Q2424752",
)
# Nearly half of all items: scholarly articles, and Wikimedia's disambiguation pages, categories, templates and lists.
_UNWANTED = frozenset("Q13442814 Q4167410 Q22808320 Q4167836 Q11266439 Q13406463".split())
# Family names, given names and taxa bear the names of others.
_NO_ENTITY = frozenset("Q101352 Q202444 Q12308941 Q11879590 Q3409032 Q16521".split())
_GENDERS: dict[str, Gender] = {"Q6581097": "male", "Q2449503": "male", "Q6581072": "female", "Q1052281": "female"}
_NO_WIKIPEDIA = frozenset("commonswiki specieswiki metawiki mediawikiwiki wikidatawiki sourceswiki".split())
_HUMAN = "Q5"


def _values(item: dict[str, Any], property: str, *, lesser: bool = False) -> list[Any]:
    """Those of preferred rank if there are any, or else of normal rank. With `lesser`, the normal ones follow."""
    ranked: dict[str, list[Any]] = {"preferred": [], "normal": [], "deprecated": []}
    for statement in (item.get("claims") or {}).get(property, ()):
        if data := statement["mainsnak"].get("datavalue"):
            ranked[statement.get("rank", "normal")].append(data["value"])
    return ranked["preferred"] + ranked["normal"] * (lesser or not ranked["preferred"])


def _items(item: dict[str, Any], property: str, *, lesser: bool = False) -> list[str]:
    # Dumps before 2016 give only the number.
    return [value.get("id") or f"Q{value['numeric-id']}" for value in _values(item, property, lesser=lesser)]


def read_item(item: dict[str, Any], langs: Sequence[str]) -> DraftRecord | None:
    """None for a property, a lexeme or an unwanted item. An empty map may be written as a list."""
    classes = _items(item, "P31")
    if item["type"] != "item" or not _UNWANTED.isdisjoint(classes):
        return None
    labels, aliases = item.get("labels") or {}, item.get("aliases") or {}
    descriptions, sitelinks = item.get("descriptions") or {}, item.get("sitelinks") or {}
    kept = [*langs, ANY_LANGUAGE]
    record = Record(
        id=str(item["id"]),
        names={lang: str(labels[lang]["value"]) for lang in kept if lang in labels},
        aliases={lang: [str(each["value"]) for each in aliases[lang]] for lang in kept if aliases.get(lang)},
        description=next((str(descriptions[lang]["value"]) for lang in langs if lang in descriptions), ""),
        gender=next((_GENDERS[id] for id in _items(item, "P21") if id in _GENDERS), None),
        popularity=sum(site.endswith("wiki") and site not in _NO_WIKIPEDIA for site in sitelinks),
        wikipedia=sitelinks.get("enwiki", {}).get("title", ""),
        same_as=[f"geonames:{id}" for id in _values(item, "P1566")]
        + [f"freebase:m.{id.removeprefix('/m/')}" for id in _values(item, "P646")],
    )
    parents = _items(item, "P279")
    # Wikidata writes proper names with a capital, and some, such as a model of car, are classes as well.
    common_noun = record.name.islower() and (bool(parents) or not classes)
    return DraftRecord(
        record,
        classes=classes,
        # Older documents speak of former jobs and offices.
        category_ids=_items(item, "P106", lesser=True) + [id for id in classes if id != _HUMAN],
        title_ids=_items(item, "P39", lesser=True),
        parents=parents,
        is_entity=not common_noun and _NO_ENTITY.isdisjoint(classes),
    )
