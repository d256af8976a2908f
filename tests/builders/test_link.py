import csv
import json
import random

import pandas
import pytest

import samewho


def records(*rows):
    return [dict(zip(("name", "type", "description"), row, strict=False)) for row in rows]


ONE = [
    records(("IBM", "ORGANIZATION", "A technology company."), ("INTERNATIONAL BUSINESS MACHINES", "ORGANIZATION")),
    records(("META", "ORGANIZATION", "It owns Instagram."), ("META PLATFORMS", "ORGANIZATION", "An American firm.")),
    records(
        ("Ilse Varnhagen", "PER", "Visited Kenya."), ("Ilse Varnhagen", "PERSON", "Signed a law."), ("Varnhagen", "PER")
    ),
    records(("Kingsmere Glass Ltd", "ORG", None), ("KINGSMERE GLASS",), ("kingsmere glass",)),
    records(("United States", "GEO"), ("USA", "GPE"), ("EE. UU.", "LOC")),
    records(("Zorvex",), ("Zorvex",)),
]
TWO = [
    records(("PYTHON", "", "A high-level programming language."), ("PYTHON", "", "Python is a genus of large snakes.")),
    records(("Jaguar", "ANIMAL"), ("Jaguar", "ORGANIZATION")),
    records(("Mercury", None, "The smallest planet."), ("Mercury", None, "A Roman god.")),
    records(("John Smith", "PER", "Charged with fraud."), ("John Smith", "PER", "Won a chess tournament.")),
    records(
        ("Robin Adeyemi", "PER", "Sales director of Kingsmere."), ("Robin Adeyemi", "PER", "A goalkeeper for Denby.")
    ),
    records(("Tom Kessler", "PER"), ("Ana Kessler", "PER")),
    records(("Google", "ORG", "A search company."), ("Google Maps", "PRODUCT", "A mapping service.")),
]


@pytest.mark.parametrize("some", ONE, ids=lambda some: some[0]["name"])
def test_these_are_one(some):
    assert set(samewho.link(some)) == {"e0"}


@pytest.mark.parametrize("some", TWO, ids=lambda some: some[0]["name"])
def test_these_are_two(some):
    assert samewho.link(some) == ["e0", "e1"]


def test_the_order_of_the_records_changes_nothing():
    def partition(rows):
        ids = samewho.link(rows)
        return {frozenset(str(row) for row, own in zip(rows, ids, strict=True) if own == id) for id in ids}

    rows = [row for some in ONE + TWO for row in some]
    assert all(partition(random.Random(seed).sample(rows, len(rows))) == partition(rows) for seed in range(5))


def test_scores_and_reasons():
    short, _ = samewho.link(ONE[0], explain=True)
    assert 0.5 < short.score < 1 and short.reasons[0].text == '"IBM" can stand for "International Business Machines".'
    assert any('"snakes"' in reason.text for each in samewho.link(TWO[0], explain=True) for reason in each.reasons)
    assert samewho.link(ONE[0], lean=-10) == ["e0", "e1"]


def test_a_data_frame_with_gaps_and_titles():
    frame = pandas.DataFrame(ONE[0] + TWO[5]).rename(columns={"name": "title"})
    assert samewho.link(frame) == ["e0", "e0", "e2", "e3"]


def test_no_records_and_a_record_with_no_name():
    assert samewho.link([]) == []
    with pytest.raises(samewho.SamewhoError, match="record 1 has no name"):
        samewho.link([{"name": "Ada"}, {"word": "Ada"}])


def test_the_command_keeps_every_row_and_column(cli, tmp_path):
    (tmp_path / "in.csv").write_text(
        "Firms\nName;Type;entity\nIBM;ORG;=1\n;ORG;b\nInternational Business Machines;ORG;c\n"
    )
    done = cli("link", tmp_path / "in.csv", "--explain")
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert [row["samewho_entity"] for row in rows][::2] == ["e0", "e0"] and rows[0]["entity"] == "'=1"
    assert "can stand for" in rows[0]["reasons"] and len(rows) == 3


@pytest.mark.parametrize("output", ["out.parquet", "out.jsonl"])
def test_the_command_on_other_tables(cli, tmp_path, output):
    pandas.DataFrame(ONE[0]).to_parquet(tmp_path / "in.parquet")
    assert "2 records: 1 entity" in cli("link", tmp_path / "in.parquet", "-o", tmp_path / output).stderr
    lines = cli("link", tmp_path / output).stdout.splitlines()
    assert [json.loads(line)["entity"] for line in lines] == ["e0", "e0"]
