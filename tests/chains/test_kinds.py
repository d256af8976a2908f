"""Kinds of text that coreference tools are known to get wrong. The expected results are model-labelled."""

import pytest

import samewho


@pytest.fixture
def read(mention_at):
    """Resolves one text, and gives a function from words to their mention."""

    def resolve(text, **options):
        document = samewho.resolve(text, **options).documents[0]
        return lambda words, n=0: mention_at(document, words, n)

    return resolve


def test_a_surname_finds_its_owner_across_a_long_document(read):
    at = read(
        "Ottilie Brandvold runs a school. She hired Rosa Calloway. "
        + "The rain came and went. " * 1500
        + "Brandvold left."
    )
    assert at("Brandvold", 1).chain == at("Ottilie Brandvold").chain == at("She").chain
    assert at("Brandvold", 1).entity != at("Rosa Calloway").entity


def test_a_relative_is_someone_else(read):
    at = read("Lucinda Farrowmere painted her house. Her uncle helped her.")
    assert {at(*words).chain for words in (("her",), ("Her",), ("her", 1))} == {at("Lucinda Farrowmere").chain}
    assert (at("Her uncle").entity, at("Her uncle").type) == (None, "PER")


def test_a_link_has_its_antecedent_and_its_chance(read):
    at = read("Rosa Calloway sold the farm. She left.")
    assert (at("She").antecedent, at("Rosa Calloway").antecedent, at("Rosa Calloway").chance) == ((0, 13), None, None)
    assert at("She").chance > 0.9
    assert read("Rosa Calloway met Anna Berg. She left.")("She").chance < at("She").chance


def test_a_bracketed_name_is_an_alias():
    corpus = samewho.resolve(
        "Sir Hugh Dallimore (Hugh Peter Dallimore; born 1948) built Osprey Docks. He still runs it."
    )
    (person,) = corpus.search(type="PER")
    assert set(person.aliases) == {"Hugh Dallimore", "Hugh Peter Dallimore"}
    assert person.name in person.aliases
    assert "He" in [mention.text for mention in person.mentions]


def test_i_is_the_speaker_and_you_is_the_listener(read):
    at = read('Edmund Harrowby looked at Clara Vantongeren. "I told you about my plan," he said.')
    assert {at(word).chain for word in ("I", "my", "he")} == {at("Edmund Harrowby").chain}
    assert at("you").chain == at("Clara Vantongeren").chain


def test_an_empty_it_is_no_mention():
    text = "Norvane Motors closed a factory. It is clear that prices will rise."
    assert "It" not in [mention.text for mention in samewho.resolve(text).documents[0].mentions]


def test_spanish_dropped_subjects_possessives_and_clitics(read):
    at = read(
        "Amaia Urrutia, directora del hospital, renunció ayer. Explicó que sus motivos eran personales. "
        "El doctor Jon Arrieta la sucederá."
    )
    assert (at("Explicó").kind, at("sus").kind) == ("zero", "pronoun")
    assert {at(word).chain for word in ("Explicó", "sus", "la")} == {at("Amaia Urrutia").chain}
    assert at("Jon Arrieta").entity != at("Amaia Urrutia").entity


def test_a_description_keeps_its_name_before_a_bracket(read):
    at = read("La candidata Marta Ibáñez (PSOE) ganó las elecciones. En segundo lugar quedó Rosa Peralta.")
    assert at("La candidata").entity == at("Marta Ibáñez").entity != at("Rosa Peralta").entity


def test_a_name_in_a_form_is_the_name_in_a_story():
    corpus = samewho.resolve(
        [
            "TITULAR: URRUTIA ARRIETA, AMAIA\nCARGO: directora de Osakide",
            "Amaia Urrutia, directora de Osakide, renunció ayer.",
        ]
    )
    assert corpus.entity("Amaia Urrutia").document_count == 2


def test_the_name_span_leaves_out_the_title(read):
    text = "The speech was given by President Alicia Montrose on Monday."
    mention = read(text)("Alicia Montrose")
    assert (mention.text, text[slice(*mention.name_span)]) == ("President Alicia Montrose", "Alicia Montrose")


def test_given_mentions_come_back_exactly():
    text = "Ada Quill met the  mayor. She smiled."
    spans = [(0, 9), (14, 24), (17, 19), (26, 29)]
    record = {"text": text, "mentions": [{"start": a, "end": b} for a, b in spans]}
    record["mentions"][0]["type"] = "PER"
    mentions = samewho.resolve(record, given_mentions=True).documents[0].mentions
    assert sorted((m.start, m.end) for m in mentions) == spans
    assert (mentions[0].kind, mentions[0].type) == ("name", "PER")


def test_two_surnames_never_share_a_chain():
    text = "Urrutia criticó el plan. El presidente respondió. Arrieta dijo que el presidente miente. Urrutia calló."
    mentions = samewho.resolve(text).documents[0].mentions
    chains = [{m.chain for m in mentions if m.text == name} for name in ("Urrutia", "Arrieta")]
    assert all(chains)
    assert chains[0].isdisjoint(chains[1])
