"""What a removal takes with it, and what a report leaves out."""

import io

import pytest

ZORBAX, JENNY = "Zorbax Quillon", "Jenny Halloran"
LEAK = {"id": "whistle.txt", "text": f"{ZORBAX} paid a bribe in krugerrands. He met Ilse Varnhagen."}


def exported(corpus, format):
    stream = io.BytesIO()
    corpus.export(stream, format)
    return stream.getvalue()


@pytest.mark.parametrize("undone", [False, True])
@pytest.mark.parametrize(
    "decide",
    [
        lambda corpus: corpus.rename(ZORBAX, "Source A", note="he paid in krugerrands"),
        lambda corpus: corpus.reject(corpus.rename(ZORBAX, "Dr Quillon")),
        lambda corpus: corpus.retype(ZORBAX, "ORG"),
        lambda corpus: corpus.rename(corpus.merge(JENNY, ZORBAX, note="Quillon, see whistle.txt"), "Source A"),
        lambda corpus: corpus.assign("whistle.txt:0", JENNY, chain=True, note="about the bribe"),
        lambda corpus: corpus.assign("whistle.txt:31-42", new=True),
        lambda corpus: corpus.rename(corpus.assign("v1:43", ZORBAX), "Mr Quillon"),
        lambda corpus: corpus.retype(corpus.rename(corpus.merge(JENNY, ZORBAX), "Zorbax Q"), "ORG"),
        lambda corpus: corpus.split("Ilse Varnhagen", "whistle.txt", note="the one who took bribes"),
        lambda corpus: (corpus.add([], aliases=[(ZORBAX, JENNY)]), corpus.rename(JENNY, "Jen", note="in krugerrands")),
    ],
)
def test_remove_leaves_nothing_of_a_document_in_the_decisions(corpus, store, check, decide, undone):
    corpus.add(LEAK)
    decide(corpus)
    if undone:
        corpus.undo()
    corpus.remove("whistle.txt")
    check(corpus)
    outputs = [file.read_bytes() for file in store.parent.iterdir()] + [exported(corpus, f) for f in ("html", "jsonl")]
    words = b"zorbax", b"quillon", b"krugerrand", b"bribe", b"whistle"
    assert [word for word in words for output in outputs if word in output.lower()] == []


def test_remove_keeps_what_decisions_say_of_other_documents(corpus):
    corpus.add(LEAK)
    corpus.merge("Marisol Halloran", JENNY, note="Her nickname")
    corpus.merge("Ilse Varnhagen", ZORBAX, note=f"Ilse signs as {ZORBAX}")
    first = corpus.decisions[0]
    corpus.remove("whistle.txt")
    second = corpus.decisions[1]
    assert (corpus.decisions[0], second.note, second.lost) == (first, "Ilse signs as [removed]", True)
    assert second.description.startswith("merge Ilse Varnhagen [")


def test_remove_never_unmasks_a_renamed_entity(corpus):
    corpus.add(LEAK | {"text": f"A source saw {ZORBAX} meet Ilse Varnhagen."})
    renamed = [corpus.rename(JENNY, "Source A"), corpus.rename("Ilse Varnhagen", "Friend of Quillon")]
    corpus.remove("whistle.txt")
    assert [corpus.entity(entity.id).name for entity in renamed] == ["Source A", "Friend of [removed]"]


def test_the_report_has_no_notes_and_its_corrections_no_former_names(corpus):
    corpus.rename(corpus.merge("Marisol Halloran", JENNY, note="off the record"), "Source A", note="my neighbour")
    report = exported(corpus, "html").decode()
    corrections = report.partition('<h2 id="decisions">')[2]
    assert (corrections.count("Source A"), "Halloran" in corrections) == (2, False)
    assert "off the record" not in report
    assert "my neighbour" not in report


def test_documents_can_be_removed_in_a_loop_over_them(corpus, store, caplog):
    for _ in corpus.search(JENNY):
        corpus.remove("j1")
    for document in corpus.documents:
        corpus.remove(document)
    assert (len(corpus.documents), caplog.text, b"Halloran" in store.read_bytes()) == (0, "", False)
