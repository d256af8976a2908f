import json
import random
from itertools import combinations

import networkx
import pytest

import samewho


def together(*names):
    text, mentions = "", []
    for name in names:
        mentions.append({"start": len(text), "end": len(text) + len(name), "type": "ORG"})
        text += f"{name} met "
    return {"text": text, "mentions": mentions}


def corpus_of(groups):
    records = [together(*group) | {"id": str(n)} for n, group in enumerate(groups)]
    return samewho.resolve(records, given_mentions=True, lang="en", kb="none", lean=10)


def test_a_common_entity_does_not_lead():
    groups = [("Corvane", "Omnibank")] * 4 + [("Corvane", "Quillmere")] * 3 + [("Corvane", "Zorvex")]
    found = corpus_of(groups + [("Omnibank", "Tessaly")] * 40).related("Corvane")
    assert [(each.entity.name, each.documents) for each in found] == [("Quillmere", 3), ("Zorvex", 1), ("Omnibank", 4)]
    assert [len(each.passages) for each in found] == [3, 1, 3]


def test_only_one_passage_makes_a_connection(asked):
    assert {each.entity.name for each in asked.related("Corvane Institute")} == {"Ilse Varnhagen"}
    assert {each.entity.name for each in asked.related("Osric Pellingham", type="per")} == {"Ilse Varnhagen"}


def test_a_name_does_not_appear_with_a_name_inside_it():
    with samewho.resolve("The Bank of England raised its rate.\n\nEngland is in recession.") as corpus:
        assert list(corpus.related("Bank of England")) == []


def test_a_path_has_a_passage_for_each_step(asked):
    steps = asked.related("Ilse Varnhagen", "Tobias Wrexham")
    assert [step.entity.name for step in steps] == ["Osric Pellingham", "Quillmere Holdings", "Tobias Wrexham"]
    assert [step.passages[0].document for step in steps] == ["loan", "board", "undated"]
    assert asked.related("Ilse Varnhagen", "Jenny Halloran") == []
    with pytest.raises(samewho.SamewhoError, match="two different"):
        asked.related("Ilse Varnhagen", "ilse varnhagen")


def test_of_equal_paths_the_one_through_the_rarer_entity_is_given():
    groups = [(end, middle) for end in ("Corvane", "Zorvex") for middle in ("Omnibank", "Quillmere")]
    assert corpus_of(groups + [("Omnibank", "Tessaly")] * 5).related("Corvane", "Zorvex")[0].entity.name == "Quillmere"


@pytest.mark.parametrize("seed", range(3))
def test_paths_are_as_short_as_those_of_networkx(seed):
    names = "Corvane Omnibank Quillmere Zorvex Tessaly Brightmoor Kingsmere Halvex Drummock Pellucid Yarrowby".split()
    edges = random.Random(seed).sample(list(combinations(names, 2)), 11)
    graph, corpus = networkx.Graph(edges), corpus_of(edges)
    for first, last in combinations(graph, 2):
        steps = [(step.source.name, step.entity.name) for step in corpus.related(first, last)]
        joined = networkx.has_path(graph, first, last)
        assert len(steps) == (networkx.shortest_path_length(graph, first, last) if joined else 0)
        assert networkx.is_path(graph, [first, *(name for _, name in steps)]) and (not steps or steps[-1][1] == last)


def test_the_command(cli, asked_store):
    assert "Corvane Institute appears with Ilse Varnhagen" in cli("related", asked_store, "Corvane Institute").stdout
    lines = cli("related", asked_store, "Ilse Varnhagen", "Quillmere Holdings", "--json").stdout.splitlines()
    assert [json.loads(line)["name"] for line in lines] == ["Osric Pellingham", "Quillmere Holdings"]
