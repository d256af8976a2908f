"""What e-mail adds to clustering: an address is one person's, and a quoted paragraph is no new evidence."""

from collections.abc import Collection, Sequence

from samewho.core.summary import Member
from samewho.lexicon.name_words import fold
from samewho.names import relation

# Shorter paragraphs, such as "Thanks, John", are written again and again of different people.
LEAST_REPEATED = 50


def are_one_person(spellings: Collection[str]) -> bool:
    """Of the names under which an address was used. A ticket system or a family writes under several people's."""
    full = sorted(name for name in spellings if sum(len(word) > 2 for word in name.split()) > 1)
    return all(_words(full[0]) & _words(name) or relation(full[0], name, "PER") != "different" for name in full[1:])


def _words(name: str) -> set[str]:
    return set(fold(name).replace(",", " ").split())


def originals(block: Sequence[Member]) -> list[int]:
    """For each member its own place or, if it only quotes what another member says, that one's."""
    places = list(range(len(block)))
    in_mail = [(n, member.summary) for n, member in enumerate(block) if member.summary.passages]
    firsts: dict[object, int] = {}
    for n, summary in sorted(in_mail, key=lambda pair: all(passage.quoted for passage in pair[1].passages)):
        first = firsts.setdefault((summary.name, summary.addresses, *sorted(p.digest for p in summary.passages)), n)
        telling = sum(passage.end - passage.start for passage in summary.passages) >= LEAST_REPEATED
        if telling and all(passage.quoted for passage in summary.passages):
            places[n] = first
    return places
