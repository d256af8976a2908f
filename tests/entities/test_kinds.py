"""Kinds of corpus that entity resolution is known to get wrong. The expected results are model-labelled."""

import json

import pytest

import samewho


def documents_of(corpus, name):
    numbers = {document.id: n for n, document in enumerate(corpus.documents, 1)}
    return sorted(sorted({numbers[m.document] for m in entity.mentions}) for entity in corpus.search(name))


def test_variants_are_one_entity_with_every_spelling():
    corpus = samewho.resolve(
        [
            "Barnabas Wetherholt chairs the Eastern Rivers Council (ERC).",
            "Wetherholt, Barnabas - chair, E.R.C.",
            "Mr. Wetherholt, the ERC chair, stepped down.",
            "Barnabas Wetherh0lt of the Eastern Rivers Council signed.",
        ]
    )
    assert documents_of(corpus, "wether") == documents_of(corpus, "erc") == [[1, 2, 3, 4]]
    assert {"Barnabas Wetherholt", "Wetherholt", "Barnabas Wetherh0lt"} <= set(corpus.entity("Wetherholt").aliases)
    assert corpus.entity("ERC").name == "Eastern Rivers Council"


def test_a_vague_mention_does_not_bridge_two_namesakes():
    corpus = samewho.resolve(
        [
            "Robin Adeyemi, sales director of Kingsmere Glass, announced a profit.",
            "Striker Robin Adeyemi, 21, scored three goals for Denby United.",
            "Kingsmere Glass's sales director, Robin Adeyemi, has resigned.",
            "Robin Adeyemi did not comment.",
        ]
    )
    assert sorted([n for n in found if n != 4] for found in documents_of(corpus, "Adeyemi") if found != [4]) == [
        [1, 3],
        [2],
    ]


def test_near_identical_names_stay_apart():
    corpus = samewho.resolve(
        ["Beacon Trust II sold a farm to Beacon Trust III.", "Aldous Penhale Jr. sued his father, Aldous Penhale Sr."]
    )
    assert (len(corpus.search("Beacon")), len(corpus.search("Penhale"))) == (2, 2)


def test_conflicting_names_never_meet_through_a_surname():
    story = "{} won the chess final in Oslo with a queen sacrifice."
    corpus = samewho.resolve([story.format(name) for name in ("Laura Hallworth", "Simon Hallworth", "Mr Hallworth")])
    assert corpus.entity("Laura Hallworth").id != corpus.entity("Simon Hallworth").id


def test_a_surname_finds_its_owner_by_context():
    corpus = samewho.resolve(
        [
            "Judge Laura Hallworth sentenced the smugglers at Leeds Crown Court after a long trial.",
            "Tenor Simon Hallworth sang the opera at the Wexford festival to great applause.",
            "Hallworth told the smugglers at Leeds Crown Court that the trial was fair.",
        ]
    )
    assert documents_of(corpus, "Hallworth") == [[1, 3], [2]]


def test_the_demo_corpus(demo):
    def stories(name):
        return sorted(sorted({int(m.document[:2]) for m in entity.mentions}) for entity in demo.search(name))

    assert stories("Moreno") == [[5, 7, 17], [6, 8]]
    assert stories("Quillfeather") == [[1, 2, 3, 4]]
    assert stories("INAI") == [[9, 10, 12]]
    assert demo.entity("Estados Unidos").id == demo.entity("U.S.").id
    assert "goalkeeper" in " ".join(demo.entity("Danny Moreno").keyphrases).lower()


def test_lean_moves_the_result_one_way(stories):
    counts = [len(samewho.resolve(stories, lean=lean).entities) for lean in (-8, 0, 8)]
    assert counts[0] > counts[1] > counts[2]


def test_namesakes_command(cli, stories, tmp_path):
    (tmp_path / "unnamed.txt").write_text(
        "The Ashcombe Rovers goalkeeper saved penalties in the cup, said coach Achterberg."
    )
    (tmp_path / "list.txt").write_text(
        "corriston bank staff\nmoreno, daniel | finance director | loans, dividend, investors"
    )
    files = [*stories.glob("0[5-8]*"), *tmp_path.iterdir()]
    found = json.loads(cli("namesakes", "Daniel Moreno", *files, "--json").stdout)
    groups = [sorted(id.rpartition("/")[2][:2] for id in person["documents"]) for person in found["people"]]
    assert sorted(groups) == [["05", "07", "un"], ["06", "08", "li"]]


def test_link_clusters_records():
    ids = samewho.link(
        [
            {"name": "ROBIN ADEYEMI", "type": "PERSON", "description": "Sales director of Kingsmere Glass."},
            {"name": "Robin Adeyemi", "type": "person", "description": "A striker who scores goals for Denby United."},
            {"name": "R. Adeyemi", "type": "PER", "description": "The director in charge of sales at Kingsmere Glass."},
            {"name": "Kingsmere Glass Ltd", "type": "ORG", "description": None},
            {"name": "KINGSMERE GLASS"},
        ]
    )
    assert ids == ["e0", "e1", "e0", "e3", "e3"]
    assert samewho.link([]) == []
    with pytest.raises(samewho.SamewhoError, match="record 1 has no name"):
        samewho.link([{"name": "Ada"}, {"title": "Ada"}])
