"""A record stays the same document, and a decision stays with its words."""

from itertools import permutations
from pathlib import Path

import pytest

import samewho

SUSPECT = "Ilse Varnhagen was arrested for fraud at the bank."
NURSE = "Ilse Varnhagen works nights as a nurse in a hospital."
AWARD = "Ilse Varnhagen won a prize after ten years on the ward."
OTHER = "Ravi Menzies resigned on Monday."


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def table(*rows, name="t.csv", header="text"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("\n".join([header, *rows]))
    return Path(name)


def texts(corpus):
    return {d.id: d.text for d in corpus.documents}


@pytest.fixture
def parted():
    corpus = samewho.resolve(table(OTHER, SUSPECT, NURSE, AWARD), lean=8)
    corpus.split("Ilse Varnhagen", "t.csv:2")
    return corpus


@pytest.mark.parametrize("rows", [(SUSPECT, NURSE, AWARD), (AWARD, NURSE, OTHER, SUSPECT)])
def test_a_row_that_moves_is_the_same_document(parted, state, rows):
    before = state(parted)
    assert parted.add(table(*rows)).unchanged == len(rows)
    assert state(parted) == before


def test_a_row_that_moves_and_is_edited_keeps_its_decision_and_a_new_one_gets_a_free_number(parted):
    suspect, edited = parted.document("t.csv:2").mentions[0].entity, SUSPECT.replace("the bank", "a bank in Leeds")
    path = table("Thanks", NURSE, AWARD, edited, "Thanks")
    report = parted.add([path, path.resolve()])
    assert (report.added, report.updated, report.skipped) == (2, 1, [])
    assert texts(parted) == {
        f"t.csv:{n}": t for n, t in enumerate([OTHER, edited, NURSE, AWARD, "Thanks", "Thanks"], 1)
    }
    assert [(m.document, m.decision) for m in parted.entity(suspect).mentions] == [("t.csv:2", 1)]


def test_a_decision_does_not_pass_to_another_text_by_name_and_says_that_it_is_lost(corpus, caplog):
    corpus.split("Marisol Halloran", "y1")
    corpus.assign("v1:43", "Jenny Halloran")
    corpus.add(
        [
            {"id": "y1", "text": "Marisol Halloran was a nurse."},
            {"id": "v1", "text": f"{'So it goes. ' * 3}Still. She left."},
        ]
    )
    assert [m.decision for id in ("y1", "v1") for m in corpus.document(id).mentions if m.decision] == []
    assert [d.lost for d in corpus.decisions] == [True, True]
    assert "decision 1 (split) has lost its mentions" in caplog.text
    assert corpus.entity("Jenny Halloran").mention_count == 1


def test_a_decision_follows_a_paragraph_that_moves():
    corpus = samewho.resolve({"id": "a", "text": f"{OTHER}\n\n{NURSE} {AWARD}"})
    corpus.assign("a:0", nobody=True)
    corpus.add({"id": "a", "text": f"{NURSE} {AWARD}\n\n{OTHER}"})
    assert [m.text for m in corpus.document("a").mentions if m.decision] == ["Ravi Menzies"]


def test_tables_that_share_ids_are_all_kept_whatever_their_order(state):
    rows = {"a.csv": SUSPECT, "b.csv": NURSE, "old/b.csv": AWARD}
    paths = [table(f"1,{text}", name=name, header="id,text") for name, text in rows.items()]
    first, *others = (samewho.resolve(list(order)) for order in permutations(paths))
    assert texts(first) == {"1": SUSPECT, "b.csv#1": NURSE, "old/b.csv#1": AWARD}
    assert [state(other) for other in others] == [state(first)] * 5
    table(f"1,{OTHER}", name="b.csv", header="id,text")
    report = others[-1].add(paths)
    assert (report.updated, report.unchanged, others[-1].document("b.csv#1").text) == (1, 2, OTHER)


def test_a_stored_id_stays_with_its_document_and_a_copied_file_adds_nothing():
    corpus = samewho.resolve(table(f"1,{NURSE}", name="b.csv", header="id,text"))
    corpus.add([table(f"1,{text}", name=name, header="id,text") for name, text in (("a.csv", OTHER), ("c.csv", NURSE))])
    assert texts(corpus) == {"1": NURSE, "a.csv#1": OTHER}


def workbook(column="id", **sheets):
    """Each sheet numbers its rows from 1."""
    book = pytest.importorskip("openpyxl").Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in [(column, "text"), *enumerate(rows, 1)]:
            sheet.append(row)
    book.save("w.xlsx")
    return Path("w.xlsx")


@pytest.mark.parametrize(("column", "ids"), [("id", ["1", "Tips#1"]), ("n", ["w.xlsx:1", "w.xlsx/Tips:1"])])
def test_sheets_keep_their_documents_when_they_are_sorted_renamed_or_added(column, ids):
    corpus = samewho.resolve(workbook(column, Staff=[NURSE], Tips=[OTHER]))
    assert texts(corpus) == dict(zip(ids, [NURSE, OTHER], strict=True))
    edited = NURSE.replace("nights", "days")
    for sheets, expected in [
        ({"Tips": [OTHER], "Staff": [NURSE]}, [NURSE, OTHER]),
        ({"Tips": [OTHER], "Staff": [edited]}, [edited, OTHER]),
        ({"Leads": [OTHER], "People": [edited]}, [edited, OTHER]),
        ({"New": [SUSPECT], "Leads": [OTHER], "People": [edited]}, [edited, OTHER, SUSPECT]),
        ({"Leads": [OTHER]}, [edited, OTHER, SUSPECT]),
    ]:
        corpus.add(workbook(column, **sheets))
        assert [corpus.document(id).text for id in ids] == expected[:2]
        assert sorted(texts(corpus).values()) == sorted(expected)


@pytest.mark.parametrize("order", [list, reversed])
def test_a_row_that_moves_to_another_file_is_the_same_document(parted, order):
    suspect, alike = parted.document("t.csv:2").mentions[0].entity, SUSPECT.replace("fraud", "theft")
    paths = list(order([table(OTHER, alike, NURSE, AWARD), table(SUSPECT, name="u.csv")]))
    for added in (1, 0):
        report = parted.add(paths)
        assert (report.added, report.updated, report.absent) == (added, 0, [])
    assert (parted.document("t.csv:2").text, Path(parted.document("t.csv:2").source).name) == (SUSPECT, "u.csv")
    assert parted.document("t.csv:2").mentions[0].entity == suspect
    parted.add(table(OTHER, "Thanks", NURSE, AWARD, alike))
    assert parted.document("t.csv:6").text == "Thanks"


def test_the_rows_of_a_renamed_file_are_the_same_documents_and_those_of_a_copy_are_not(parted, state):
    before = state(parted)
    Path("t.csv").unlink()
    report = parted.add(table(AWARD, NURSE, SUSPECT, name="renamed.csv"))
    assert (report.unchanged, report.absent) == (3, ["t.csv:1"])
    assert state(parted) == before
    assert parted.add(table(NURSE, name="copy.csv")).added == 1


@pytest.mark.parametrize("header", ["id,date,text", "n,date,text"])
def test_a_row_of_a_deleted_file_is_not_overwritten_by_one_with_the_same_words(header):
    corpus = samewho.resolve(table(f"1,May,{OTHER}", name="a.csv", header=header))
    Path("a.csv").unlink()
    corpus.add(table(f"1,June,{OTHER}", name="b.csv", header=header))
    assert sorted(d.metadata["date"] for d in corpus.documents) == ["June", "May"]


def test_a_folder_that_is_moved_keeps_its_documents(tmp_path, monkeypatch):
    def write(note, *rows):
        table(*rows, name="in/t.csv")
        table(f"1,{NURSE}", name="in/a.csv", header="id,text")
        table(f"1,{AWARD}", name="in/b.csv", header="id,text")
        Path("in/note.txt").write_text(note)

    write(SUSPECT, OTHER, "Thanks")
    corpus = samewho.resolve(Path("in"))
    before = texts(corpus)
    Path("elsewhere").mkdir()
    Path("in").rename("elsewhere/in")
    monkeypatch.chdir("elsewhere")
    write(f"{SUSPECT} Really.", "Thanks", OTHER)
    corpus.add(Path("in"))
    assert texts(corpus) == before | {"in/note.txt": f"{SUSPECT} Really."}
    corpus.add(table("1,Nothing", name="in/b.csv", header="id,text"))
    assert corpus.document("b.csv#1").text == "Nothing"


def test_no_row_is_lost_when_too_many_have_changed_to_wait(monkeypatch):
    corpus = samewho.resolve([table(SUSPECT, OTHER), table(NURSE, name="u.csv")])
    monkeypatch.setattr("samewho.pipeline.rows._MOST_WAITING", 10)
    corpus.add([table(f"{SUSPECT} Really.", "Thanks", OTHER), table(f"{NURSE} Really.", name="u.csv")])
    assert sorted(texts(corpus).values()) == sorted([f"{SUSPECT} Really.", "Thanks", OTHER, f"{NURSE} Really."])


def test_a_run_names_the_rows_that_their_file_no_longer_has(parted, caplog):
    assert parted.add(table("Thanks", SUSPECT, NURSE)).absent == ["t.csv:1", "t.csv:4"]
    assert "`samewho remove` them: t.csv:1, t.csv:4" in caplog.text
    assert parted.add(table("Hello", name="u.csv")).absent == []
    parted.remove("t.csv:1", "t.csv:4")
    assert parted.add(Path("t.csv")).absent == []


def test_a_string_that_names_a_file_is_refused():
    for mistake in (str(table(OTHER)), ".", ["Thanks", str(Path.cwd())]):
        with pytest.raises(samewho.SamewhoError, match=r"pass pathlib\.Path"):
            samewho.resolve(mistake, "s.db")
    assert not Path("s.db").exists()
    assert [d.text for d in samewho.resolve([{"text": "t.csv"}, ".", ""]).documents] == ["t.csv", ".", ""]


def test_given_mentions_stay_when_the_record_comes_again_without_the_option():
    bare = {"id": "a", "text": "Ravi Menzies met Ilse Varnhagen."}
    record = bare | {"mentions": [{"start": 0, "end": 12}]}
    corpus = samewho.resolve(record, given_mentions=True)
    assert [corpus.add(again).unchanged for again in (record, bare)] == [1, 1]
    assert corpus.add([bare, OTHER], theta=0.9).updated == 1
    assert "your own mentions" in corpus.add(bare | {"text": OTHER}).skipped[0].reason
    assert [m.text for m in corpus.document("a").mentions] == ["Ravi Menzies"]
    corpus.add(bare | {"mentions": [{"start": 17, "end": 31}]})
    assert [m.text for m in corpus.document("a").mentions] == ["Ilse Varnhagen"]
