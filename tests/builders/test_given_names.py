import pytest

import samewho

TEXT = "Zorvex lowers blood pressure. It was approved in May. Ilse Varnhagen takes zorvex daily, and she likes it."


def found(corpus):
    return {entity.name: (entity.type, entity.label) for entity in corpus.entities}


@pytest.mark.parametrize(
    ("given", "type", "label"),
    [
        ("PERSON", "PER", None),
        ("GPE", "LOC", None),
        ("organization", "ORG", None),
        ("B-MISC", "MISC", None),
        ("DRUG", "MISC", "DRUG"),
    ],
)
@pytest.mark.parametrize("key", ["mentions", "names"])
def test_other_taggers_labels_are_taken(key, given, type, label):
    record = {"text": "Zorvex is here.", key: [{"start": 0, "end": 6, "type": given}]}
    assert found(samewho.resolve(record, given_mentions=key == "mentions")) == {"Zorvex": (type, label)}


def test_given_names_join_ours_and_pronouns_reach_them():
    corpus = samewho.resolve({"text": TEXT, "names": [{"text": "zorvex", "type": "DRUG"}, "Not In The Text"]})
    assert sorted(found(corpus).values(), key=str) == [("MISC", "DRUG"), ("PER", None)]
    assert [mention.text for mention in corpus.entity("Zorvex").mentions][:3] == ["Zorvex", "It", "zorvex"]


@pytest.mark.parametrize(
    ("text", "name", "spans"),
    [
        ("She took aspirin twice.", "ASPIRIN", ["aspirin"]),
        ("He bought Apple shares, and then he ate an apple pie.", "Apple", ["Apple"]),
        ("Paris Hilton went home.", "Paris", []),
        ("It uses Deep\nGlass widgets.", "Deep Glass", ["Deep\nGlass"]),
    ],
)
def test_where_bare_words_are_a_name(text, name, spans):
    corpus = samewho.resolve({"text": text, "lang": "en", "names": [{"text": name, "type": "THING"}]})
    assert [text[slice(*m.name_span)] for e in corpus.entities if e.label for m in e.mentions if m.name_span] == spans


def test_names_are_kept_when_they_change_and_when_the_store_is_analysed_again():
    corpus = samewho.resolve({"id": "a", "text": TEXT})
    assert corpus.add({"id": "a", "text": TEXT, "names": [{"text": "Zorvex", "type": "DRUG"}]}).updated == 1
    corpus.add([], kb="none")
    assert corpus.entity("Zorvex").label == "DRUG"
    assert corpus.retype("Zorvex", "ORG").label is None


def test_a_span_outside_the_text_costs_its_record_and_other_things_called_names_do_not():
    corpus = samewho.resolve(
        [{"text": TEXT, "names": [{"start": 0, "end": 999}]}, {"text": "Fine.", "names": [1, {"a": 2}]}]
    )
    assert (len(corpus.documents), "within the text's" in corpus.skipped[0].reason) == (1, True)
