import csv
import gc
import io
import json
import sys
from collections import Counter
from itertools import combinations
from typing import get_args

import networkx
import pyarrow.parquet
import pytest
import udapi
from hypothesis import given, settings
from hypothesis import strategies as st
from udapi.block.read.conll2012 import Conll2012

import samewho
from samewho.core import Document, Entity, InputError, Mention
from samewho.corpus.exporting import FORMATS
from samewho.export import ExportFormat, conll, graph, tables
from samewho.export.records import json_line
from samewho.export.sentences import Token, sentences
from samewho.read.labelled import read_labelled


@pytest.fixture(scope="module", autouse=True)
def quick_udapi(demo_store):
    """Udapi collects all garbage after each file, which is slow once the models are loaded."""
    gc.freeze()
    yield
    gc.unfreeze()


def exported(corpus, format, **options):
    stream = io.BytesIO()
    corpus.export(stream, format, **options)
    return stream.getvalue()


def csv_rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def squeezed(text):
    return "".join(text.split())


def test_the_command_offers_every_format():
    assert set(get_args(ExportFormat)) == set(FORMATS)


def test_the_tables_hold_every_mention_and_entity(demo):
    mentions = pyarrow.parquet.read_table(io.BytesIO(exported(demo, "parquet"))).to_pylist()
    assert [(m["document"], m["start"], m["text"], m["entity"]) for m in mentions] == [
        (d.id, m.start, m.text, m.entity) for d in demo.documents for m in d.mentions
    ]
    assert all(m["entity_name"] == demo.entity(m["entity"]).name for m in mentions if m["entity"])
    as_text = [{key: "" if value is None else str(value) for key, value in row.items()} for row in mentions]
    assert csv_rows(exported(demo, "csv")) == as_text

    entities = pyarrow.parquet.read_table(io.BytesIO(exported(demo, "parquet", table="entities"))).to_pylist()
    assert [(e["id"], tuple(e["aliases"])) for e in entities] == [(e.id, e.aliases) for e in demo.entities]
    rows = csv_rows(exported(demo, "csv", table="entities"))
    assert [row["aliases"].split(" | ") for row in rows] == [e["aliases"] for e in entities]


def test_csv_is_safe_to_open_in_a_spreadsheet():
    names = ["=1+1", " +44 Club", "-x", "@Inés", "a;=1+1", "Jean-Luc", 'Zoë "Z", Ltd']
    data = "".join(tables.csv_lines({"name": str, "n": int}, [(name, -1) for name in names])).encode()
    assert data.startswith(b"\xef\xbb\xbf")
    safe = ["'=1+1", " '+44 Club", "'-x", "'@Inés", "a;'=1+1", *names[-2:]]
    assert csv_rows(data) == [{"name": name, "n": "-1"} for name in safe]


def test_json_lines_are_strict_json():
    assert json_line({"metadata": {"score": float("nan")}}) == '{"metadata": {"score": null}}\n'


def udapi_chains(text):
    """Each chain as the places of its mentions: (start, end, whether it is a dropped subject)."""
    document = udapi.Document()
    document.from_conllu_string(text)
    owner, id = {}, None
    for tree in document.trees:
        owner[tree] = id = tree.newdoc or id
        assert tree.compute_text() == tree.text

    def place(mention):
        zero = mention.head.is_empty()
        words = [mention.head.deps[0]["parent"]] if zero else mention.words
        offsets = [int(n) for word in (words[0], words[-1]) for n in word.misc["TokenRange"].split(":")]
        return owner[words[0].root], offsets[0], offsets[-1], zero, mention.other["entity"] or None

    return document, {frozenset(map(place, entity.mentions)) for entity in document.coref_entities}


def chains(documents):
    found = {}
    for d in documents:
        for m in d.mentions:
            found.setdefault((d.id, m.chain), set()).add((d.id, m.start, m.end, m.kind == "zero", m.entity))
    return set(map(frozenset, found.values()))


def test_udapi_reads_the_same_chains_from_conllu(demo, caplog):
    _, found = udapi_chains(exported(demo, "conllu").decode())
    assert found == chains(demo.documents)
    assert any(zero for chain in found for *_, zero, _ in chain)
    assert not caplog.records


def test_a_mention_s_head_counts_the_empty_nodes_before_it():
    text = "lo que dijo Inés"
    mentions = Mention(start=0, end=16), Mention(start=7, end=11, kind="zero", chain=1)
    document = Document(id="a", text=text, mentions=mentions)
    parsed = [Token(0, 2, depth=1), Token(3, 6, depth=1), Token(7, 11, depth=1), Token(12, 16, depth=0)]
    read, _ = udapi_chains("".join(conll.conllu([(document, sentences(document, parsed))])))
    assert read.coref_mentions[0].head.form == "Inés"


@st.composite
def awkward_documents(draw):
    """Mentions that nest, cross, cut words and run over the ends of sentences."""
    text = draw(st.text("ab#_|( \n\t\u2028", min_size=1, max_size=30).filter(str.strip))
    visible = st.sampled_from([n for n, character in enumerate(text) if not character.isspace()])
    spans = draw(st.sets(st.tuples(visible, visible).map(lambda pair: (min(pair), max(pair) + 1)), max_size=6))
    mentions = tuple(Mention(start=start, end=end, chain=n) for n, (start, end) in enumerate(sorted(spans)))
    parsed = [Token(n, n + 2, n // 6) for n in range(1, len(text) - 1, 3)]
    return Document(id="# a b.txt", text=text, mentions=mentions), parsed


@settings(max_examples=40)
@given(awkward_documents())
def test_any_mentions_survive_both_conll_formats(tmp_path_factory, case):
    document, parsed = case
    parts = [(document, sentences(document, parsed))]
    assert udapi_chains("".join(conll.conllu(parts)))[1] == chains([document])
    path = tmp_path_factory.getbasetemp() / "any.conll"
    path.write_text("".join(conll.conll_2012(parts)), encoding="utf-8")
    (back,) = read_labelled(path)
    assert squeezed(back.text) == squeezed(document.text)
    assert {m.chain: squeezed(back.text[m.start : m.end]) for m in back.mentions} == {
        str(m.chain): squeezed(document.text[m.start : m.end]) for m in document.mentions
    }


def test_udapi_reads_the_same_chains_from_conll_2012(demo, tmp_path):
    demo.export(tmp_path / "a.conll")
    read = udapi.Document()
    with (tmp_path / "a.conll").open(encoding="utf-8") as stream:
        Conll2012(filehandle=stream, attributes="_,_,ord,form,_,_,_,_,_,_,_,coref", emptyval="-").process_document(read)
    found = [sorted("".join(w.form for w in m.words) for m in entity.mentions) for entity in read.coref_entities]
    texts = {d.id: d.text for d in demo.documents}
    expected = [sorted(squeezed(texts[id][start:end]) for id, start, end, *_ in c) for c in chains(demo.documents)]
    assert sorted(found) == sorted(expected)


def test_networkx_reads_who_occurs_with_whom(demo):
    read = networkx.read_graphml(io.BytesIO(exported(demo, "graphml")))
    assert dict(read.nodes(data="label")) == {e.id: e.name for e in demo.entities}
    named = [sorted({m.entity for m in d.mentions if m.entity}) for d in demo.documents]
    together = Counter(pair for ids in named for pair in combinations(ids, 2))
    assert {tuple(sorted(pair)): weight for *pair, weight in read.edges(data="weight")} == together


def test_a_register_s_edges_grow_with_its_length_and_any_name_is_valid_xml():
    mentions = tuple(Mention(start=n, end=n + 1, entity=f"e{n}") for n in range(500))
    entities = [Entity(id=m.entity, name="<A> & \x0bB", type="ORG") for m in mentions]
    read = networkx.parse_graphml("".join(graph.graphml(entities, [Document(id="a", text="", mentions=mentions)])))
    assert (read.degree["e250"], read.nodes["e0"]["name"]) == (2 * graph.NEIGHBOURS, "<A> &  B")


def test_resolved_text_has_the_corpus_wide_name():
    texts = ["Ilse Varnhagen runs the Corvane Institute.", "Varnhagen runs the Corvane Institute. She lives in Leeds."]
    with samewho.resolve(texts, jobs=1) as corpus:
        found = [json.loads(line)["text"] for line in exported(corpus, "resolved").splitlines()]
    assert found[0] == texts[0]
    assert found[1].endswith("Ilse Varnhagen lives in Leeds.")


@pytest.mark.parametrize("format", FORMATS)
def test_an_empty_corpus_and_an_empty_text_export(format):
    for texts in ([], [""]):
        with samewho.resolve(texts, jobs=1) as corpus:
            data = exported(corpus, format)
        if format == "parquet":
            assert pyarrow.parquet.read_table(io.BytesIO(data)).num_rows == 0
        elif format in ("jsonl", "resolved"):
            assert [json.loads(line)["text"] for line in data.splitlines()] == texts
        else:
            assert b"0 entities" in data if format == "html" else len(data.splitlines()) < 15


def test_a_failed_export_leaves_the_earlier_file_and_names_the_extra(demo, tmp_path, monkeypatch):
    (path := tmp_path / "a.parquet").write_text("earlier")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match=r"pip install 'samewho\[parquet\]'"):
        demo.export(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_mistakes_are_named(demo, demo_store, tmp_path):
    for output, options, cause in (
        (demo_store, {}, "is the store itself"),
        (tmp_path / "no" / "a.csv", {}, "cannot be written"),
        (tmp_path / "a", {"format": "xml"}, "is not a format"),
        (tmp_path / "a", {"table": "entities"}, "use csv or parquet"),
    ):
        with pytest.raises(InputError, match=cause):
            demo.export(output, **options)


def test_the_command_writes_to_a_pipe_what_it_writes_to_a_file(cli, demo_store, tmp_path):
    piped = cli("export", demo_store, "--format", "csv", "--table", "entities")
    cli("export", demo_store, "--table", "entities", "-o", tmp_path / "a.CSV")
    assert piped.stdout.startswith("\ufeffid,name,type")
    assert piped.stdout == (tmp_path / "a.CSV").read_text(encoding="utf-8")


@pytest.mark.parametrize("format", ["jsonl", "csv", "conllu", "graphml"])
def test_a_match_in_a_knowledge_base_is_exported_with_its_description(demo, format):
    london, stream = demo.entity("London"), io.BytesIO()
    demo.export(stream, format)
    assert london.kb_id in stream.getvalue().decode()
    assert london.description in stream.getvalue().decode()


def test_an_extension_that_promises_another_format_is_refused(demo, tmp_path):
    with pytest.raises(samewho.SamewhoError, match=r"no \.xlsx files; end the name in \.csv"):
        demo.export(tmp_path / "people.XLSX")
    assert not list(tmp_path.iterdir())
    demo.export(tmp_path / "graph.xml", "graphml")
    assert "<graphml" in (tmp_path / "graph.xml").read_text(encoding="utf-8")
