"""What each language calls countries, regions and their people."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import chain

from samewho.core import Lang
from samewho.lexicon.name_things import STATE_ABBREVIATIONS
from samewho.lexicon.name_words import fold

_UNACCENTED = str.maketrans("áéíóú", "aeiou")


@dataclass(frozen=True, slots=True)
class PlaceWords:
    """A place's names, the usual one first, and its demonyms in every inflection."""

    names: dict[Lang, list[str]]
    demonyms: dict[Lang, list[str]]
    # For a region, the code that GeoNames gives it within its country.
    admin: str = ""


def _spanish_forms(word: str) -> list[str]:
    if word[-1] == "o":
        return [word, word + "s", word[:-1] + "a", word[:-1] + "as"]
    if word[-1] in "aei":
        return [word, word + "s"]
    if word[-1] in "íú":
        return [word, word + "es", word + "s"]
    stem = word[:-2] + word[-2:].translate(_UNACCENTED)
    plural = stem[:-1] + "ces" if stem[-1] == "z" else stem + "es"
    return [word, plural] if word.endswith("ar") else [word, plural, stem + "a", stem + "as"]


def table_text() -> str:
    return (files("samewho.lexicon") / "data" / "demonyms.txt").read_text(encoding="utf-8")


@cache
def place_words() -> dict[str, PlaceWords]:
    """By code: "KE" for a country, "US-TX" for a region, and a GeoNames id for a continent or a city."""
    table = {}
    for line in table_text().splitlines():
        if not line.startswith("#"):
            codes, english, spanish, peoples, pueblos = (cell.split("|") if cell else [] for cell in line.split(";"))
            code, _, admin = codes[0].partition(" ")
            demonyms: dict[Lang, list[str]] = {
                # Not the plural: "Kenyan" says that something is Kenya's, but "Kenyans" are people.
                "en": peoples,
                "es": [form for word in pueblos for form in _spanish_forms(word)],
            }
            table[code] = PlaceWords({"en": english, "es": spanish}, demonyms, admin)
    return table


@cache
def _demonyms(lang: Lang) -> frozenset[str]:
    return frozenset(fold(form) for place in place_words().values() for form in place.demonyms[lang])


@cache
def place_codes() -> dict[str, str]:
    """The code of each continent, country and region, by its folded names and demonyms, which have no dots."""
    places = [(code, own) for code, own in place_words().items() if own.demonyms["en"] or not code.isdigit()]
    forms = (
        (code, form) for code, own in places for table in (own.names, own.demonyms) for form in chain(*table.values())
    )
    states = dict.fromkeys(STATE_ABBREVIATIONS.values(), "US")
    return states | {fold(form).replace(".", ""): code for code, form in forms}


def is_demonym(word: str, lang: Lang) -> bool:
    """True of "Kenyan", "South African" and "francesas". Some, such as "Argentina", name the place as well."""
    return fold(word) in _demonyms(lang)
