import json
import re
from importlib.metadata import version

import samewho


def test_entities_are_filtered_by_type_and_by_any_alias(cli, demo_store):
    found = [
        json.loads(line)
        for line in cli("entities", demo_store, "--type", "per", "--search", "INES", "--json").stdout.splitlines()
    ]
    assert [entity["name"].split()[1] for entity in found] == ["Barrenechea"]
    assert {"Ines Barrenechea", "Inés Barrenechea", "Barrenechea"} <= set(found[0]["aliases"])
    assert found[0]["document_count"] == 4


def test_the_table_says_when_it_is_cut(cli, demo_store):
    done = cli("entities", demo_store, "--limit", "3")
    assert len(done.stdout.splitlines()) == 4
    assert done.stderr.startswith("3 of ")


def test_show_marks_mentions_in_context(cli, demo_store):
    shown = cli("show", demo_store, "marta quillfeather").stdout
    assert "01-ferry-fares.txt" in shown
    assert "[She] blamed the price of fuel" in shown


def test_show_as_json_gives_each_mention_its_document(cli, demo_store, demo):
    entity = json.loads(cli("show", demo_store, demo.entity("Osric Pellingham").id, "--json").stdout)
    assert len(entity["mentions"]) == entity["mention_count"]
    for mention in entity["mentions"]:
        assert demo.document(mention["document"]).text[mention["start"] : mention["end"]] == mention["text"]


def test_an_unknown_name_gets_a_suggestion(cli, demo_store):
    done = cli("show", demo_store, "Quillf")
    assert done.returncode == 1
    assert "perhaps 'Marta Quillfeather'" in done.stderr


def test_a_document_cannot_drive_the_terminal(cli, tmp_path):
    samewho.resolve(
        {"id": "\x1b[2J", "text": "Ilse Varnhagen said \x1b]0;owned\x07 [bold]no[/bold]."}, tmp_path / "s.db"
    ).close()
    shown = cli("show", tmp_path / "s.db", "Ilse Varnhagen").stdout
    assert "[bold]no[/bold]" in shown
    assert not {"\x1b", "\x07"} & set(shown)


def test_show_names_the_file_and_the_pages_of_a_record(cli, tmp_path):
    record = {"id": 7, "text": "Ilse Varnhagen spoke. Ilse Varnhagen left.", "page_starts": [0, 22]}
    (tmp_path / "tips.jsonl").write_text(json.dumps(record))
    samewho.resolve(tmp_path / "tips.jsonl", tmp_path / "s.db").close()
    assert "\n7  in tips.jsonl  pages 1, 2\n" in cli("show", tmp_path / "s.db", "Ilse Varnhagen").stdout


def test_show_all_gives_offsets_that_explain_takes(cli, demo_store):
    _, first, second, *_ = cli("show", demo_store, "Quillfeather", "--all").stdout.split("\n\n")
    places = [":".join(re.match(r"(.+)\n  (\d+)", block).groups()) for block in (first, second)]
    assert "Together: both are Marta Quillfeather" in cli("explain", demo_store, *places).stdout


def test_the_version_is_printed(cli):
    assert cli("--version").stdout == f"samewho {version('samewho')}\n"
