"""Corpora disagree on what a mention is. The networks are told which scheme a document follows."""

from enum import IntEnum


class Scheme(IntEnum):
    # What samewho produces: whole noun phrases, no predicates, as in OntoNotes.
    MAIN = 0
    # GUM: predicates, appositions, generics and modifiers too.
    WIDE = 1
    # LitBank: people, places, organisations and vehicles only.
    PEOPLE_AND_PLACES = 2
    # GAP: one pronoun and two names are labelled, and nothing is known of the rest.
    ONE_PRONOUN = 3
    # The mentions are given, so each of them refers.
    GIVEN = 4
    # TNE and the e-mail threads: only some phrases are labelled, and nothing is known of the rest.
    SOME_PHRASES = 5
