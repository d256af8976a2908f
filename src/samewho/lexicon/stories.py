"""What kind of story a document tells, where that changes what a place's name means."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from samewho.lexicon.terms import terms

_SPORT = frozenset(
    terms("""club league coach striker midfielder goalkeeper championship cup match season scored football soccer rugby
    cricket hockey basketball baseball tournament squad player team played game
    liga entrenador delantero portero gol goles jugador equipo fútbol temporada torneo campeonato""")
)
_LOCAL = frozenset(terms("county sheriff parish township councilman alderman precinct firefighter concejal pedanía"))
# Among this many different words, one of any such list turns up by chance.
_WORDS_BY_CHANCE = 500


class Topic(NamedTuple):
    """A story of sport calls its teams by their towns and countries, and a local one takes its town to be known."""

    sport: float
    local: float


def topic(sentences: Iterable[Iterable[str]]) -> Topic:
    """From the terms of a document's sentences."""
    said = set[str]().union(*sentences)
    chance = 1 + len(said) / _WORDS_BY_CHANCE
    return Topic(math.log1p(max(0.0, len(said & _SPORT) / chance - 1)), math.log1p(len(said & _LOCAL) / chance))
