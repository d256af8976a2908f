import pytest

from samewho.language.identify import foreign_language

GERMAN = (
    "Die Kanzlerin hat gestern mit den Ländern über die neuen Regeln gesprochen. Sie sagte, dass die Lage ernst sei. "
)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (GERMAN, "German"),
        ("O presidente disse ontem que o governo vai enviar uma nova proposta para a reforma da saúde.", "Portuguese"),
        ("Вчера правительство обсудило новые меры поддержки малого бизнеса в северных областях страны.", "Russian"),
        ("Guten Tag, wie geht es Ihnen?", None),
        ("Giuseppe della Rovere\nJoão dos Santos\nLudwig van Beethoven\n" * 100, None),
        ("shr 12 cts vs 10 cts net 1.2 mln vs 1.1 mln revs 30 mln vs 28 mln avg shrs dlrs qtr mths " * 3, None),
        (GERMAN * 12 + "The chancellor spoke to the states yesterday about the new rules. " * 40, None),
    ],
    ids=["German", "Portuguese", "Russian", "short", "names", "table", "foreign abstract"],
)
def test_only_a_text_that_is_surely_foreign_is_called_so(text, language):
    assert foreign_language(text) == language


def test_no_example_is_foreign(stories):
    assert {foreign_language(file.read_text(encoding="utf-8")) for file in stories.iterdir()} == {None}
