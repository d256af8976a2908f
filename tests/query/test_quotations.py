import io
import json

import pytest

import samewho

ILSE, OSRIC, NEREA, IKER = "Ilse Varnhagen", "Osric Pellingham", "Nerea Olabarri", "Iker Zubeldia"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            f'"We will not sell," {ILSE} said. "The price is absurd."',
            [('"We will not sell,"', ILSE), ('"The price is absurd."', ILSE)],
        ),
        (f"“We will,” said {ILSE}, “never sell.”", [("“We will,”", ILSE), ("“never sell.”", ILSE)]),
        (f'{ILSE} runs the bank. She added: "It is sound."', [('"It is sound."', ILSE)]),
        (f'{ILSE} told {OSRIC} that the offer was "an insult to us all".', [('"an insult to us all"', ILSE)]),
        (f"'I don't know,' {ILSE} said.", [("'I don't know,'", ILSE)]),
        (f'"We tried hard.\n\n"We failed," said {ILSE}.', [('"We tried hard.', ILSE), ('"We failed,"', ILSE)]),
        (f'"We will not sell," a spokesman for {ILSE} said.', [('"We will not sell,"', None)]),
        (f'{ILSE} was told: "You must leave now."', [('"You must leave now."', None)]),
        (f'{ILSE} said she had read "The Glass Harbour" twice.', []),
        (
            f"{ILSE}: We open at nine.\n{OSRIC}: That is early.\n{ILSE}: It is not.",
            [("We open at nine.", ILSE), ("That is early.", OSRIC), ("It is not.", ILSE)],
        ),
        (f"{NEREA} dirige el banco. «No vamos a vender», aseguró.", [("«No vamos a vender»", NEREA)]),
        (f'Según {NEREA}, la oferta es "un insulto para todos".', [('"un insulto para todos"', NEREA)]),
        (
            f"—No pienso vender —dijo {NEREA}—. Es mi casa.\n—Pues te equivocas —respondió {IKER}.",
            [("—No pienso vender", NEREA), ("Es mi casa.", NEREA), ("—Pues te equivocas", IKER)],
        ),
        (f"{NEREA} trajo lo siguiente:\n- Pan de centeno.\n- Dos botellas de vino.", []),
    ],
)
def test_who_said_what(text, said):
    with samewho.resolve(text) as corpus:
        found = list(corpus.quotes())
    assert [(each.text, each.speaker_name) for each in found] == said
    assert all(
        each.text == text[each.start : each.end] and (each.confidence >= 0.5) == bool(each.speaker) for each in found
    )


@pytest.fixture
def corpus(tmp_path):
    text = f'{OSRIC} listened. {ILSE} runs the bank. "It is sound," she said.\n\nA sign read: "We are closed today."'
    with samewho.resolve({"id": "a", "text": text}, tmp_path / "a.db") as found:
        yield found


def speakers(corpus):
    return [quote.speaker_name for quote in corpus.quotes()]


def test_assigning_the_pronoun_corrects_the_speaker(corpus):
    corpus.assign(f"a:{corpus.document('a').text.index('she')}", OSRIC)
    assert [(quote.text, quote.confidence) for quote in corpus.quotes(OSRIC)] == [('"It is sound,"', 1.0)]
    assert not corpus.quotes(ILSE)


def test_a_quotation_itself_can_be_assigned_and_that_lasts(corpus):
    first, second = corpus.quotes()
    corpus.assign(f"a:{first.start}", nobody=True)
    corpus.assign(f"a:{second.start}-{second.end}", OSRIC)
    assert (speakers(corpus), corpus.entity(OSRIC).aliases) == ([None, OSRIC], (OSRIC,))
    corpus.add({"id": "a", "text": "It rained. " + corpus.document("a").text})
    assert speakers(corpus) == [None, OSRIC]
    for format in ("resolved", "conllu", "html"):
        corpus.export(io.BytesIO(), format)
    corpus.undo()
    corpus.undo()
    assert speakers(corpus) == [ILSE, None]


def test_a_copy_of_a_document_has_its_quotations(corpus):
    corpus.add({"id": "b", "text": corpus.document("a").text})
    assert [quote.document for quote in corpus.quotes(ILSE)] == ["a", "b"]


def test_the_command(cli, corpus, tmp_path):
    first, second = map(json.loads, cli("quotes", tmp_path / "a.db", "--json").stdout.splitlines())
    assert (first["speaker"], second["speaker"], second["document"]) == (corpus.entity(ILSE).id, None, "a")
    assert "closed" not in cli("quotes", tmp_path / "a.db", ILSE).stdout
