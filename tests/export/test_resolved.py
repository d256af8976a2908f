import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import samewho
from samewho.core import Document, Mention
from samewho.export.resolved import resolved_text
from samewho.lexicon import LEXICONS

TYPES = {"P": "PER", "O": "ORG", "L": "LOC"}


def marked(markup, lang="en"):
    """`[P1 the <Name>]` is a mention of person 1, with its name. `[P1 0verb]` is a dropped subject."""
    text, mentions, opened = "", [], []
    for part in re.split(r"(\[[POL]\d 0?|[\]<>])", markup):
        if part.startswith("["):
            opened.append({"start": len(text), "chain": int(part[2]), "type": TYPES[part[1]], "entity": "e" + part[2]})
            opened[-1]["kind"] = "zero" if part.endswith(" 0") else "nominal"
        elif part == "<":
            name_start = len(text)
        elif part == ">":
            opened[-1] |= {"name_span": (name_start, len(text)), "kind": "name"}
        elif part == "]":
            fields = opened.pop()
            if text[fields["start"] :].lower() in LEXICONS[lang].pronouns and fields["kind"] == "nominal":
                fields["kind"] = "pronoun"
            mentions.append(Mention(end=len(text), **fields))
        else:
            text += part
    return Document(id="d", text=text, lang=lang, mentions=tuple(sorted(mentions, key=lambda m: (m.start, -m.end))))


OPENINGS = {
    "en": "[P1 <Ines Roa>], [O2 the <Canal Trust>], [O3 <Pellam Foods>], [P4 <Tom Ross>], [O5 <Joe's>].\n\n",
    "es": "[P1 <Irene Roa>], [O2 el <Banco Sur>], [L3 <El Salvador>], [P4 <Luis Paz>], [L5 el <Ebro>].\n\n",
}


def rewritten(markup, lang="en", **options):
    return resolved_text(marked(OPENINGS[lang] + markup, lang), **options).partition("\n\n")[2]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("[P1 She] sold [P1 her] boat.", "Ines Roa sold Ines Roa's boat."),
        ("[P6 [P1 Her] brother] thanked [P1 her].", "Ines Roa's brother thanked Ines Roa."),
        ("We gave [P1 her] a boat and met [P1 her] again.", "We gave Ines Roa a boat and met Ines Roa again."),
        ("We let [P1 her] go on [P1 her] own boat.", "We let Ines Roa go on Ines Roa's own boat."),
        ("It made [P1 her] happy, like [P1 her] happy dog.", "It made Ines Roa happy, like Ines Roa's happy dog."),
        ("We saw [P1 her] last week.", "We saw Ines Roa last week."),
        ("It is [P1 hers], not [P4 his].", "It is Ines Roa's, not Tom Ross's."),
        ("[O2 It] met, and [O2 its] chair left.", "The Canal Trust met, and the Canal Trust's chair left."),
        ("[O3 Its] board and [O5 its] menu", "Pellam Foods' board and Joe's menu"),
        ("[P4 He]’ll go; [P4 he]’s sold [P4 his] boat.", "Tom Ross will go; Tom Ross’s sold Tom Ross’s boat."),
        ("[P4 He]'s here, and [P4 he]'s been ill.", "Tom Ross is here, and Tom Ross has been ill."),
        ("[P4 He]'d go if [P1 she]'d not asked.", "Tom Ross would go if Ines Roa had not asked."),
        ("[P4 They]'re here, and [P4 they] don't care.", "Tom Ross is here, and Tom Ross doesn't care."),
        ("[P1 I] try, so [P1 I]'m sure [P4 you] know.", "Ines Roa tries, so Ines Roa is sure Tom Ross knows."),
        (
            "[P6 [P1 <Roa>] and [P4 <Ross>]] met. [P6 They] like [P6 their] work.",
            "Roa and Ross met. Ines Roa and Tom Ross like Ines Roa and Tom Ross's work.",
        ),
        ('"[P1 I] won," [P1 she] said. "Ask [P4 him]."', '"I won," Ines Roa said. "Ask him."'),
        ("‘[P4 He] can’t,’ [P1 she] said.", "‘He can’t,’ Ines Roa said."),
        ('"[P4 He] won.\n"[P4 He] left," [P1 she] said.', '"He won.\n"He left," Ines Roa said.'),
        ('"[P4 He] won.\n\n[P1 She] left.', '"He won.\n\nInes Roa left.'),
        (
            "The boys' 12\" record is [P4 his], as is the girls'.",
            "The boys' 12\" record is Tom Ross's, as is the girls'.",
        ),
        ("🚢 [P1 She]\u00a0 sold [P1 her]\r\nboat.", "🚢 Ines Roa\u00a0 sold Ines Roa's\r\nboat."),
    ],
)
def test_english_pronouns_become_names(markup, expected):
    assert rewritten(markup) == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("[P1 0Dijo] que [P1 su] decisión era firme.", "Irene Roa dijo que la decisión de Irene Roa era firme."),
        ("No se lo [P1 0dijo].", "Irene Roa no se lo dijo."),
        ('"Basta", [P1 0dijo].', '"Basta", dijo Irene Roa.'),
        ("Eso, [P1 0recordó], es falso.", "Eso, recordó Irene Roa, es falso."),
        ("¿Qué [P1 0ha] dicho?", "¿Qué ha dicho Irene Roa?"),
        ("Iker [P1 la] sustituirá.", "Iker sustituirá a Irene Roa."),
        ("[P1 La] [P4 0ha] llamado hoy.", "Luis Paz ha llamado a Irene Roa hoy."),
        ("Nadie [L5 lo] cruzó.", "Nadie cruzó el Ebro."),
        ("Iker [O2 le] pidió dinero.", "Iker le pidió al Banco Sur dinero."),
        ("Quiere ver[P1 la] y sigue llamándo[P4 lo].", "Quiere ver a Irene Roa y sigue llamando a Luis Paz."),
        ("Hablan de [O2 él], de [L3 él] y [P1 ella].", "Hablan del Banco Sur, de El Salvador e Irene Roa."),
        ("Vio a [O2 su] nuevo director general.", "Vio al nuevo director general del Banco Sur."),
        ("[P4 Sus] hijas tienen [P4 su] arma.", "Las hijas de Luis Paz tienen el arma de Luis Paz."),
        ("—[P1 Ella] miente —[P4 0dijo]—. [P1 La] vi.", "—Ella miente —dijo Luis Paz—. La vi."),
        ("«[P1 Ella] miente», según [P4 él].", "«Ella miente», según Luis Paz."),
    ],
)
def test_spanish_pronouns_and_dropped_subjects_become_names(markup, expected):
    assert rewritten(markup, "es") == expected


@pytest.mark.parametrize(
    ("lang", "markup"),
    [
        ("en", "Ross hurt [P4 himself]."),
        ("en", "[P7 A man] came. [P7 He] left."),
        ("en", "It is late, isn't [O2 it]?"),
        ("en", "[P1 I], [P1 <Ines Roa>], swear. [P4 He] is [P4 <Tom Ross>]."),
        ("en", "Are [P4 you] sure? [P1 We] won. Thank [P4 you]."),
        ("en", "[O2 They] all left."),
        ("es", "Por [P1 su] parte, [P1 su] ministro de Hacienda y [P1 su] hermano Iker callan."),
        ("es", "Habló [P1 su] portavoz."),
        ("es", "Se [P4 lo] presentó, y [P4 lo] va a ver."),
        ("es", "A [P1 <Roa>] [P1 le] gusta."),
        ("es", "[P1 <Roa>], que [P1 0dimitió] y [P1 0volvió]. [P1 0Tengo] prisa."),
        ("es", "Nadie [O2 lo] fundó."),
    ],
)
def test_what_cannot_be_rewritten_well_is_left_alone(lang, markup):
    assert rewritten(markup, lang) == marked(markup, lang).text


def test_quoted_words_are_rewritten_on_request():
    markup = '"[P4 I] warned [P1 you] about [P4 my] boat," [P4 he] said.'
    assert rewritten(markup, quoted=True) == '"Tom Ross warned Ines Roa about Tom Ross\'s boat," Tom Ross said.'


def test_the_corpus_wide_name_comes_before_the_chains_fullest():
    document = marked("[P1 <Mrs. Roa>], [P1 <Ines\nRoa>], [P1 <INES ROA>], [P2 <Paz, Luis>]. [P1 She] met [P2 him].")
    assert resolved_text(document).endswith(". Ines Roa met Luis Paz.")
    assert resolved_text(document, {"e1": "Inés Roa Vidal"}).endswith(". Inés Roa Vidal met Luis Paz.")


@given(st.data(), st.sampled_from(["en", "es"]), st.booleans())
def test_any_mentions_give_a_text_that_keeps_its_names(data, lang, quoted):
    pieces = "[P1 her]|[P1 I]|[O2 they]|[P1 su]|[P1 la]|[P4 le]|ver[P1 la]|[P1 0dijo]|[O2 él]|de|casa|'ll|\"|'|,|\n| | "
    markup = OPENINGS[lang] + " ".join(data.draw(st.lists(st.sampled_from(pieces.split("|")), max_size=12)))
    result = resolved_text(marked(markup, lang), quoted=quoted)
    assert result.startswith(marked(OPENINGS[lang], lang).text)
    assert result.count('"') == markup.count('"')


def resolved(text):
    with samewho.resolve([text]) as corpus:
        return resolved_text(next(iter(corpus.documents)))


@pytest.mark.parametrize("text", ["", " \n", "Thanks", "ort was signed by Edda Thorncastle, who sa"])
def test_next_to_nothing_is_unchanged(text):
    assert resolved_text(Document(id="d", text=text)) == text
    if text.strip():
        assert resolved(text) == text


def test_raw_english_text():
    assert resolved("Marisol Etchevarne sold her vineyard. Her brother thanked her.") == (
        "Marisol Etchevarne sold Marisol Etchevarne's vineyard. "
        "Marisol Etchevarne's brother thanked Marisol Etchevarne."
    )
    assert resolved('Tobiah Wrenfield turned to Anneke Solvay. "I warned you about my boat," he said.') == (
        'Tobiah Wrenfield turned to Anneke Solvay. "I warned you about my boat," Tobiah Wrenfield said.'
    )


def test_raw_spanish_text():
    first = "Nerea Olabarri, alcaldesa de Valdemirra, dimitió ayer. "
    second = "Nerea Olabarri dijo que el retiro de Nerea Olabarri era firme."
    assert resolved(first + "Dijo que su retiro era firme.") == first + second
