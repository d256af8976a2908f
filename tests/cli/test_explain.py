import json

import pytest


@pytest.fixture
def explain(cli, demo_store, demo):
    def place(story, words):
        (document,) = (d for d in demo.documents if d.id.startswith(story))
        return f"{document.id}:{document.text.index(words)}"

    return lambda first, second, *flags: cli("explain", demo_store, place(*first), place(*second), *flags)


def test_namesakes_are_apart_for_their_lines_of_work(explain):
    found = json.loads(explain(("05", "Daniel"), ("06", "Daniel"), "--json").stdout)
    assert not found["together"]
    assert found["for"][0] == 'Both are called "Daniel Moreno".'
    assert any("lines of work differ" in reason and "finance director" in reason for reason in found["against"])


def test_one_person_is_together_for_the_company_he_keeps(explain):
    shown = explain(("05", "Daniel"), ("07", "Daniel")).stdout
    assert "Together: both are Daniel Moreno" in shown
    assert any("share" in line and "Ashcombe" in line for line in shown.splitlines())


def test_reasons_come_in_order_of_size_and_add_up_to_the_verdict(explain):
    for other, together in (("06", False), ("07", True)):
        found = json.loads(explain(("05", "Daniel"), (other, "Daniel"), "--json").stdout)
        pros, cons = (
            [found["sizes"][each] for each in found[side] if each in found["sizes"]] for side in ("for", "against")
        )
        assert pros == sorted(pros, reverse=True) and cons == sorted(cons)
        assert found["together"] == (sum(pros + cons) > 0) == together


def test_a_pronoun_is_traced_to_its_name(explain):
    assert '→ "She"' in explain(("01", "Marta"), ("01", "She blamed")).stdout


@pytest.mark.parametrize(
    ("place", "message"), [("a.txt", "is not DOC:OFFSET"), ("01-ferry-fares.txt:9999", "the nearest is")]
)
def test_a_bad_place_is_named(cli, demo_store, place, message):
    done = cli("explain", demo_store, place, place)
    assert done.returncode == 1
    assert message in done.stderr
