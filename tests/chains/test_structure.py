"""What a document's structure settles: speakers, defined terms and titles. The expected results are model-labelled."""

import pytest

import samewho


@pytest.fixture
def who(mention_at):
    """Resolves one text, and gives a function from words to the name of their entity."""

    def resolve(text):
        corpus = samewho.resolve(text)

        def name(words, n=0):
            entity = mention_at(corpus.documents[0], words, n).entity
            return entity and corpus.entity(entity).name

        return name

    return resolve


@pytest.mark.parametrize("label", ["{}:", "[09:14] {}:", "12/03/2024, 09:14 - {}:", "{} (Treasurer):"])
def test_i_is_the_speaker_of_the_turn(who, label):
    ruth, omar = label.format("Ruth Kamara"), label.format("Omar Haddad")
    at = who(f"{ruth} I have the figures.\n{omar} I doubt that. My own are higher.\n{ruth} Then send them to me.")
    assert [at("I"), at("I", 1), at("My"), at("me")] == ["Ruth Kamara", "Omar Haddad", "Omar Haddad", "Ruth Kamara"]


def test_a_turn_goes_on_to_the_next_label_and_a_quotation_in_it_is_someone_elses(who):
    at = who(
        'Ruth Kamara: We met on Monday.\n\nPaul Dacre said, "I quit." So I left.\n\n'
        "Omar Haddad: Why?\n\nRuth Kamara: It was late."
    )
    assert at("I", 1) == "Ruth Kamara"
    assert at("I") != "Ruth Kamara"


def test_a_spanish_speaker_is_the_dropped_subject(who):
    at = who("Elena Sanz (PPE). - Señor Presidente, quiero dar las gracias.\n\nLuis Mora (S&D). - Mi grupo votará no.")
    assert (at("quiero"), at("Mi")) == ("Elena Sanz", "Luis Mora")


@pytest.mark.parametrize(
    "definition", ['(the "{}")', "(“{}”)", '(hereinafter referred to as the "{}")', "(hereinafter the {})"]
)
def test_a_defined_term_is_its_party(who, definition):
    lender, borrower = definition.format("Lender"), definition.format("Borrower")
    at = who(
        f"This agreement is between Castlegate Bank plc, a company with offices in Leeds {lender}, and Maria Duarte "
        f"{borrower}.\n\nThe Borrower shall repay the Lender in May. No other lender may be paid first."
    )
    assert (at("The Borrower"), at("Lender", 1)) == ("Maria Duarte", "Castlegate Bank plc")


def test_a_spanish_defined_term_is_the_party_and_not_its_agent(who):
    at = who(
        "De una parte, Talleres Brisa S.L., representada por Jorge Salas (en adelante, el Arrendador), y de otra, "
        "Carmen Vidal (en adelante, «la Arrendataria»).\n\nLa Arrendataria pagará la renta al Arrendador."
    )
    assert (at("La Arrendataria"), at("Arrendador", 1)) == ("Carmen Vidal", "Talleres Brisa S.L.")


def test_a_title_reaches_the_last_person_who_bore_it(who):
    at = who(
        "Mayor Alan Pryce met Judge Rita Soames on Monday. Rain fell all day. The streets were empty. "
        "The judge left early. The mayor stayed."
    )
    assert (at("The judge"), at("The mayor")) == ("Rita Soames", "Alan Pryce")
