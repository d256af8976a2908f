"""Names in text as people write it. The expected results are model-labelled."""

import pytest

import samewho


def entities(*texts, **options):
    return {(entity.name, entity.type) for entity in samewho.resolve(list(texts), **options).entities}


@pytest.mark.parametrize("case", [str, str.lower, str.upper, str.title])
@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "Last week Helen Prowse flew from Nairobi to meet David Okafor.", "Helen Prowse|Nairobi|David Okafor"),
        ("es", "El lunes Lucía Ferrer fue desde Valencia a ver a Pablo Ortega.", "Lucía Ferrer|Valencia|Pablo Ortega"),
    ],
)
def test_case_changes_no_name(case, lang, text, expected):
    assert entities(case(text), lang=lang) == set(zip(expected.split("|"), ("PER", "LOC", "PER"), strict=True))


def test_an_acronym_keeps_its_capitals_in_a_headline_and_in_prose():
    found = entities("NATO AND IBM SIGN DEAL IN BRUSSELS", "A report by UNESCO was published in Paris.")
    assert {name for name, _ in found} == {"NATO", "IBM", "Brussels", "UNESCO", "Paris"}


def test_a_headlines_verb_is_no_part_of_a_name():
    assert entities("Governor Paula Whitlock Vetoes Budget After Long Debate") == {("Paula Whitlock", "PER")}


def test_names_from_anywhere_are_people():
    people = ["Nguyen Thi Lan", "Chukwuemeka Obi", "Kim Ji-woo", "Fatima al-Zahrani", "Pieter van der Merwe"]
    text = " ".join(f"The committee then heard from {name}, a teacher." for name in people)
    assert entities(text) == {(name, "PER") for name in people}


def test_a_legal_form_makes_a_company_of_a_persons_name():
    assert entities("The lease was signed by Martin Hale Ltd.") == {("Martin Hale Ltd.", "ORG")}


def test_a_signature_gives_each_line_its_own_name():
    text = "Please call me.\n\nBest wishes\nGrace Tembo\nHead of Finance\nLakeside Insurance Group\nLusaka"
    assert entities(text) == {("Grace Tembo", "PER"), ("Lakeside Insurance Group", "ORG"), ("Lusaka", "LOC")}


def test_a_plain_word_that_opens_a_list_is_nobody():
    text = "Ventajas: Sueldo y horario.\nDesventajas: Estrés.\nTrabajé dos años con Marta Ibáñez."
    assert entities(text, lang="es") == {("Marta Ibáñez", "PER")}


def test_a_name_in_a_list_takes_no_mark_after_it():
    assert {name for name, _ in entities("Attendees: Smith, John; Okafor, Denise")} == {"Smith, John", "Okafor, Denise"}


def test_two_names_that_a_dash_joins_are_two():
    text = "The Corvane-Halden Navy contract was cancelled. Corvane said that the Halden Navy had been misled."
    assert {name for name, _ in entities(text)} == {"Corvane", "Halden Navy"}
