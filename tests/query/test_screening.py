import csv
import gzip
import io
import json

import pytest

import samewho

NULLS = ",-0- " * 7
SDN = (
    f'11,"PELLINGHAM, Osric Aurel","individual","SDGT"{NULLS},"DOB 1 Feb 1961; a.k.a. \'Jenny Halloran\'."\r\n'
    f'12,"NORTHGATE TRADING LLC",-0- ,"IRAN"{NULLS},-0- \r\n13,"NOBODY, Here","individual","SDGT"{NULLS},-0- \r\n\x1a'
)
ALT = '12,1,"aka","QUILLMERE HOLDINGS LTD.",-0- \r\n\x1a'
# Each lists Osric Pellingham, with the weak alias Jenny Halloran if it can, Quillmere by an alias, and a stranger.
LISTS = {
    "ofac": [SDN, ALT],
    "un": [
        """<?xml version="1.0"?>\n<CONSOLIDATED_LIST><INDIVIDUALS><INDIVIDUAL><DATAID>11</DATAID>
        <FIRST_NAME>OSRIC</FIRST_NAME><SECOND_NAME>PELLINGHAM</SECOND_NAME>
        <INDIVIDUAL_ALIAS><QUALITY>Low</QUALITY><ALIAS_NAME>Jenny Halloran</ALIAS_NAME></INDIVIDUAL_ALIAS></INDIVIDUAL>
        </INDIVIDUALS><ENTITIES><ENTITY><DATAID>12</DATAID><FIRST_NAME>NORTHGATE</FIRST_NAME>
        <ENTITY_ALIAS><QUALITY/><ALIAS_NAME>Quillmere Holdings</ALIAS_NAME></ENTITY_ALIAS></ENTITY>
        <ENTITY><DATAID>13</DATAID><FIRST_NAME>ABSENTIA</FIRST_NAME></ENTITY></ENTITIES></CONSOLIDATED_LIST>"""
    ],
    "uk": [
        "Report Date: 01-Jan-2026\nUnique ID,Name 6,Name 1,Name 2,Name type,Alias strength,Designation Type\n"
        "11,Halloran,Jenny,,Alias,Low quality a.k.a,Individual\n11,PELLINGHAM,Osric,,Primary name,,Individual\n"
        "12,NORTHGATE,,,Primary Name,,Entity\n12,Quillmere Holdings,,,Alias,,Entity\n13,ABSENTIA,,,Primary name,,Ship\n"
    ],
    "eu": [
        "\ufeffEntity_LogicalId;Entity_SubjectType_ClassificationCode;NameAlias_LastName;NameAlias_FirstName;"
        "NameAlias_WholeName\n11;person;Pellingham;Osric;\n11;person;;;\n12;enterprise;;;Northgate\n"
        "12;enterprise;;;Quillmere Holdings\n13;enterprise;;;Absentia\n"
    ],
    "opensanctions": [
        "id,schema,name,aliases,birth_date,countries\n11,Person,Osric Pellingham,,1961,gb\n"
        '12,Company,Northgate,"""North; Gate"";Quillmere Holdings",,\n13,Vessel,Absentia,,,\n'
    ],
    "ftm": [
        "\n".join(
            json.dumps({"id": id, "schema": schema, "properties": properties})
            for id, schema, properties in [
                ("a", "Address", {"name": ["Corvane Institute"]}),
                ("11", "Person", {"name": ["Osric Pellingham"], "weakAlias": ["Jenny Halloran"]}),
                ("12", "Company", {"name": ["Northgate"], "previousName": ["Quillmere Holdings"]}),
                ("13", "LegalEntity", {"name": ["Absentia"]}),
            ]
        )
    ],
    "table": [
        "My list\nid;Name;type;aliases\n11;PELLINGHAM, Osric;PER;\n12;Northgate;ORG;Quillmere Holdings\n13;Absentia;;\n"
    ],
    "names": ["Pellingham, Osric\n\n- Quillmere Holdings Ltd\r\nAbsentia\n"],
    "one column": ["Name\nPellingham, Osric\nQuillmere Holdings, Inc.\nAbsentia\n"],
}


def written(folder, kind):
    paths = [folder / f"{n}.gz" for n in range(len(LISTS[kind]))]
    for path, text in zip(paths, LISTS[kind], strict=True):
        path.write_bytes(gzip.compress(text.encode()))
    return paths


@pytest.mark.parametrize("kind", LISTS)
def test_every_kind_of_list_is_read_and_every_row_answered(asked, tmp_path, kind):
    parties = asked.screen(*written(tmp_path, kind))
    strong = [[hit.name for hit in party.hits if hit.strong] for party in parties]
    assert strong == [["Osric Pellingham"], ["Quillmere Holdings"], []]
    weak = [hit.name for party in parties for hit in party.hits if not hit.strong]
    assert weak == ["Jenny Halloran"] * (kind in ("ofac", "un", "uk", "ftm"))
    assert kind in ("names", "one column") or [party.id for party in parties] == ["11", "12", "13"]
    assert all("Pellingham" in passage.text for passage in parties[0].hits[0].passages) and parties[0].hits[0].passages


@pytest.mark.parametrize("kind", LISTS)
def test_kb_build_reads_them_too_and_a_rare_name_links(cli, tmp_path, kind):
    assert "3 records" in cli("kb", "build", *written(tmp_path, kind), "-o", tmp_path / "kb").stdout
    corpus = samewho.resolve("Osric Pellingham told Jenny Halloran about Quillmere Holdings.", kb=tmp_path / "kb")
    assert {entity.name for entity in corpus.entities if entity.kb_id} == {"Osric Pellingham", "Quillmere Holdings"}


@pytest.mark.parametrize(
    ("listed", "text", "strength"),
    [
        ("Usama bin Ladin", "Osama Bin Laden spoke.", "strong"),
        ("Zorvex Oil Company", "Shares in the firm Zorvex fell.", "strong"),
        ("John Smith", "John Smith spoke.", "weak"),
        ("Semion Zubarevich", "Mr Zubarevich spoke.", "weak"),
        ("Semion Zubarevich", "Anton Zubarevich spoke. Zubarevich left.", None),
        ("Joaquin Garcia", "Mr Garcia spoke.", None),
        ("Northern Canal Trust", "The firm NCT went bust.", None),
    ],
)
def test_how_strong_a_lead_is(listed, text, strength):
    [party] = samewho.resolve(text).screen([listed])
    assert ["strong" if hit.strong else "weak" for hit in party.hits] == [strength] * bool(strength)


def test_a_verdict_is_a_decision_that_lasts(own, tmp_path):
    names = ["Osric Pellingham", "Jenny Halloran"]
    osric, jenny = own.screen(names)
    own.judge(osric, osric.hits[0], confirmed=True)
    dismissal = own.judge(jenny, jenny.hits[0], confirmed=False)
    own.merge("Osric Pellingham", "Tobias Wrexham")
    own.add({"id": "alone", "text": "At last, Jenny Halloran wrote a novel."}, recluster=True)
    assert [(len(party.hits), party.reviewed) for party in own.screen(names[::-1])] == [(0, 1), (0, 1)]
    assert [party.hits[0].verdict for party in own.screen(names, reviewed=True)] == ["confirm", "dismiss"]
    own.export(report := io.BytesIO(), "html")
    assert b"hit" not in report.getvalue().partition(b'id="decisions"')[2]
    own.undo(dismissal)
    assert [len(party.hits) for party in own.screen(names)] == [0, 1]
    own.remove("alone")
    assert b"alloran" not in b"".join(file.read_bytes() for file in tmp_path.iterdir())


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "is empty"), (b"a,b\n1,2\n", "no column called"), (b"<CONSOLIDATED_LIST><INDIVIDUAL>", "cut short")],
)
def test_a_bad_list_names_its_cause(asked, tmp_path, content, cause):
    (tmp_path / "list").write_bytes(content)
    with pytest.raises(samewho.SamewhoError, match=cause):
        asked.screen(tmp_path / "list")


def test_the_command(cli, own, tmp_path):
    (tmp_path / "list.txt").write_text("Osric Pellingham\n=SUM(A1)\n")
    command = "screen", tmp_path / "own.db", tmp_path / "list.txt"
    osric, stranger = map(json.loads, cli(*command, "--json").stdout.splitlines())
    assert (osric["hits"][0]["entity"], stranger["hits"]) == (own.entity("Osric Pellingham").id, [])
    rows = csv.DictReader(io.StringIO(cli(*command, "--csv").stdout))
    assert [(row["name"], row["strength"]) for row in rows] == [("Osric Pellingham", "strong"), ("'=SUM(A1)", "")]
    assert "dismiss Osric Pellingham" in cli(*command, "--dismiss", osric["hits"][0]["key"]).stdout
    assert "Hits for 0 of 2 listed. --all also shows 1 hit" in cli(*command).stderr


@pytest.mark.parametrize(
    ("listed", "found", "type", "strong"),
    [
        ("Michail Chodorenko", "Mikhail Khodorenko", "PER", True),
        ("VARNHAGEN, Hannibal Osric", "Osric Varnhagen", "PER", False),
        ("PELLINGHAM, Leonid", "Leonard Pellingham", "PER", False),
        ("Zorvex Oil Company", "Zorvex", "ORG", True),
        ("ZORVEX SOCIAL HELP COMMITTEE", "Zorvex", "ORG", False),
        ("GOLDEN ZORVEX", "Zorvex", "ORG", False),
    ],
)
def test_a_piece_of_a_listed_name_is_no_strong_hit(listed, found, type, strong):
    corpus = samewho.resolve({"text": f"We met {found} today.", "names": [{"text": found, "type": type}]})
    assert any(hit.strong for hit in corpus.screen([listed])[0].hits) == strong
