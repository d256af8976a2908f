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
            "Wetherholt, Barnabas - chair of the E.R.C.",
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


def test_an_acronym_joins_the_name_that_the_corpus_uses_it_for():
    corpus = samewho.resolve(
        [
            "The African Union sent observers to the election. The AU said that the vote was fair.",
            "Ministers of the African Union met on Monday. The AU wants a ceasefire.",
            "The African Union has a new envoy, and the AU will pay for his mission.",
            "Observers from the AU praised the ceasefire.",
        ]
    )
    assert documents_of(corpus, "African Union") == [[1, 2, 3, 4]]
    assert corpus.entity("AU").name == "African Union"


def test_a_maker_and_its_product_do_not_meet_through_one_longer_name():
    maker = [f"Zentrax, a software company, {news}." for news in ("cut jobs", "grew", "was sued", "moved", "was sold")]
    product = [f"The Quibbo console {news}." for news in ("sold out", "is late", "costs less", "broke", "is popular")]
    corpus = samewho.resolve([*maker, *product, "The Zentrax Quibbo console is made by a software company."], lean=4)
    assert corpus.entity("Zentrax").id != corpus.entity("Quibbo").id


def test_a_national_team_is_not_its_country():
    corpus = samewho.resolve(
        [
            "Portugal beat Norway in the cup match. The striker scored twice, and the coach praised his team.",
            "The goalkeeper has played for Portugal all season, and the squad won the tournament, the coach said.",
            "Wine exports from Portugal rose last year.",
            "She teaches history in Portugal.",
        ]
    )
    assert [3, 4] in documents_of(corpus, "Portugal")
    assert {(e.type, e.kb_id is None) for e in corpus.search("Portugal")} == {("LOC", False), ("ORG", True)}


def test_each_country_has_its_own_government():
    story = "El Gobierno aprobó ayer en {0} una subida de impuestos. La oposición de {1} protestó en {0}."
    corpus = samewho.resolve([story.format(*places) for places in [("Lima", "Perú"), ("Caracas", "Venezuela")] * 2])
    assert documents_of(corpus, "Gobierno") == [[1, 3], [2, 4]]
    assert corpus.entity("Gobierno").type == "ORG"


def test_a_country_does_not_join_a_body_with_its_initials():
    union = "The United Steelworkers of America called a strike at the mill. The USA wants higher wages."
    corpus = samewho.resolve(
        [union, "Steel from the USA is dear since the strike.", "She lives in the United States."], lean=6
    )
    assert corpus.entity("United Steelworkers of America").id != corpus.entity("United States").id


def test_common_abbreviations_are_no_entities():
    corpus = samewho.resolve(
        ["Ada Whitlock sold a TV and two DVDs at 14:00 GMT, as GDP fell.", "Murió en el siglo XIX."]
    )
    assert [entity.name for entity in corpus.entities] == ["Ada Whitlock"]


def test_a_name_inside_a_longer_one_is_found_and_not_rewritten(mention_at, tmp_path):
    corpus = samewho.resolve(
        "Nadia Brancusi painted rivers. Brancusi died in 1990. The Brancusi Foundation sells prints."
    )
    [document] = corpus.documents
    assert mention_at(document, "Brancusi", 2).entity == corpus.entity("Nadia Brancusi").id
    assert mention_at(document, "Brancusi Foundation").entity != corpus.entity("Nadia Brancusi").id
    corpus.export(tmp_path / "out.jsonl", "resolved")
    assert "The Brancusi Foundation sells" in (tmp_path / "out.jsonl").read_text()


def test_a_party_is_one_in_the_singular_and_the_plural():
    texts = [
        f"{who} opposed the tax bill in the spring budget." for who in ("A Tory peer", "Most Tories", "Some Tories")
    ]
    assert documents_of(samewho.resolve(texts), "Tor") == [[1, 2, 3]]


def test_the_demo_corpus(demo):
    def stories(name):
        return sorted(sorted({int(m.document[:2]) for m in entity.mentions}) for entity in demo.search(name))

    assert stories("Moreno") == [[5, 7, 17], [6, 8]]
    assert stories("Quillfeather") == [[1, 2, 3, 4]]
    assert stories("Oyelaran") == [[13, 14, 15]]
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


@pytest.mark.parametrize(
    "name", ["John Smith", "Zhang Wei", "Nguyen Van Minh", "Rajesh Kumar", "Muhammad Iqbal", "Mehmet Yilmaz"]
)
def test_a_common_name_of_any_region_does_not_make_strangers_one(name):
    corpus = samewho.resolve([f"{name} was charged with fraud.", f"{name} won the school chess tournament."])
    assert documents_of(corpus, name) == [[1], [2]]


def test_a_clipped_name_belongs_to_the_full_one_in_its_document():
    corpus = samewho.resolve("Manchester United signed a keeper on Monday. He was keen to join Man Utd.")
    assert [entity.aliases for entity in corpus.entities] == [("Man Utd", "Manchester United")]


def test_one_stray_link_neither_names_nor_types_a_large_entity():
    def record(text, *names):
        spans = [{"start": text.index(name), "end": text.index(name) + len(name), "type": "ORG"} for name in names]
        return {"text": text, "names": spans}

    records = [record(f"Zentrel reported story {n} on its evening news.", "Zentrel") for n in range(8)]
    stray = "Zentrel Nobility Committee"
    corpus = samewho.resolve([*records, record(f"The {stray} met. Zentrel reported it on its news.", stray)])
    assert (corpus.entities[0].name, corpus.entities[0].type) == ("Zentrel", "ORG")


def test_an_acronym_takes_no_expansion_that_no_document_gives_it():
    launches = [f"NASA launched probe number {n} to Mars on Monday." for n in range(5)]
    corpus = samewho.resolve([*launches, "The office of the National Security Advisor declined to comment."])
    assert corpus.entity("NASA").name == "NASA"


def test_relatives_stay_apart():
    corpus = samewho.resolve(
        [
            "Senator Joseph Wrexham defended his son, Hunter Wrexham, on Monday. The senator blamed his rivals.",
            "Senator Joseph Wrexham leads the polls.",
            "Hunter Wrexham left the board of a gas company.",
            "The striker Diego Marandel has died. His son, Diego Marandel Jr., flew home.",
            "Diego Marandel scored 300 goals as a striker.",
        ]
    )
    assert documents_of(corpus, "Joseph Wrexham") == [[1, 2]] and documents_of(corpus, "Hunter Wrexham") == [[1, 3]]
    assert corpus.entity("Diego Marandel Jr.").document_count == 1


def test_an_entity_is_known_for_descriptions_and_not_for_its_neighbours(demo):
    known = " ".join(demo.entity("Marta Quillfeather").keyphrases)
    assert "chief executive" in known and not any(name in known for name in ("Santander", "Plymouth", "Pellingham"))


def test_a_persons_initials_stay_initials_and_join_their_name():
    full = "El presidente Andrés Manuel Lozano Oteiza (AMLO) visitó Veracruz el día {}. AMLO prometió un puerto."
    corpus = samewho.resolve([*map(full.format, range(3)), "El presidente AMLO prometió un puerto en Veracruz."])
    assert corpus.entity("AMLO").document_count == 4
