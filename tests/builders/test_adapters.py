"""Each adapter against the package that it is for. GraphRAG needs an environment of its own, so its tables stand in."""

import io
import json

import pandas
import pytest
from followthemoney import model
from langchain_core.documents import BaseDocumentTransformer, Document

import samewho
from samewho.integrations.langchain import ResolvedChunks
from samewho.integrations.pandas import frames


def test_langchain_gets_resolved_chunks_with_entity_ids():
    texts = (
        "Ilse Varnhagen has retired. She is 70.",
        "We thank Ilse Varnhagen.",
        "",
        "Ilse Varnhagen has retired. She is 70.",
    )
    transformer = ResolvedChunks(chunk_size=30)
    chunks = transformer.transform_documents([Document(text, metadata={"n": n}) for n, text in enumerate(texts)])
    assert isinstance(transformer, BaseDocumentTransformer)
    assert [chunk.metadata["n"] for chunk in chunks] == [0, 0, 1, 3, 3]
    assert (chunks[1].page_content, chunks[1].metadata["start_index"]) == ("Ilse Varnhagen is 70.", 28)
    assert len({tuple(chunk.metadata["entity_ids"]) for chunk in chunks}) == 1


def test_pandas_frames_join(demo):
    entities, mentions, quotations = frames(demo)
    counts = mentions.groupby("entity").size()
    assert counts[entities["id"]].tolist() == entities["mention_count"].tolist()
    assert len(quotations) == len(demo.quotes()) > 0 and quotations["speaker"].dropna().isin(entities["id"]).all()
    assert all(frame.empty and len(frame.columns) for frame in frames(samewho.resolve([])))


def test_followthemoney_reads_the_export_with_nothing_lost(demo):
    demo.export(stream := io.BytesIO(), "ftm")
    records = list(map(json.loads, stream.getvalue().splitlines()))
    ids = {record["id"] for record in records}
    for record in records:
        proxy = model.get_proxy(record, cleaned=False)
        proxy.schema.validate(record)
        assert {name: set(own) for name, own in proxy.to_dict()["properties"].items()} == {
            name: set(own) for name, own in record["properties"].items()
        }
        assert ids.issuperset([*proxy.get("entity", quiet=True), *proxy.get("document", quiet=True)])
    schemata = [record["schema"] for record in records]
    assert len(ids) == len(records) and {"Organization", "Documentation"} <= set(schemata)
    assert (schemata.count("Person"), schemata.count("PlainText")) == (
        len(demo.search(type="PER")),
        len(demo.documents),
    )


@pytest.fixture
def index(tmp_path):
    entities = [
        ("IBM", "ORGANIZATION", "A computer maker.", ["u1", "u2"]),
        ("INTERNATIONAL BUSINESS MACHINES", "ORGANIZATION", "It is based in Armonk.", ["u3"]),
        ("PYTHON", "LANGUAGE", "A programming language.", ["u1", "u3"]),
        ("PYTHON", "ANIMAL", "A large snake.", ["u4"]),
        ("LEEDS ZOO", "ORGANIZATION", "A zoo.", ["u4"]),
    ]
    edges = [(0, 2, "u1"), (1, 2, "u3"), (0, 1, "u3"), (4, 3, "u4")]
    tables = {
        "entities": [
            {
                "id": f"n{n}",
                "title": title,
                "type": type,
                "description": about,
                "text_unit_ids": units,
                "frequency": len(units),
                "degree": 9,
            }
            for n, (title, type, about, units) in enumerate(entities)
        ],
        "relationships": [
            {
                "id": f"r{n}",
                "source": entities[a][0],
                "target": entities[b][0],
                "description": unit,
                "weight": 2.0,
                "combined_degree": 9,
                "text_unit_ids": [unit],
            }
            for n, (a, b, unit) in enumerate(edges)
        ],
        "text_units": [
            {"id": "u3", "entity_ids": ["n1", "n0", "n2"], "relationship_ids": ["r1", "r2"]},
            {"id": "u5", "entity_ids": None, "relationship_ids": None},
        ],
    }
    (tmp_path / "output").mkdir()
    for name, rows in tables.items():
        pandas.DataFrame(rows).to_parquet(tmp_path / "output" / f"{name}.parquet")
    (tmp_path / "output/stats.json").write_text("{}")
    return tmp_path / "output"


def test_a_graphrag_index_is_copied_with_its_entities_merged(cli, index, tmp_path):
    before = {file: file.read_bytes() for file in index.iterdir()}
    assert "5 entities became 4, and 4 relationships 2" in cli("link", index).stdout
    entities, edges, units = (
        pandas.read_parquet(tmp_path / f"output-linked/{name}.parquet")
        for name in ("entities", "relationships", "text_units")
    )
    assert entities["title"].tolist() == ["IBM", "PYTHON", "PYTHON (ANIMAL)", "LEEDS ZOO"]
    assert (entities["frequency"][0], entities["degree"][0], "Armonk" in entities["description"][0]) == (3, 1, True)
    assert edges[["source", "target", "weight"]].values.tolist() == [
        ["IBM", "PYTHON", 4],
        ["LEEDS ZOO", "PYTHON (ANIMAL)", 2],
    ]
    assert (units["entity_ids"][0].tolist(), units["relationship_ids"][0].tolist()) == (["n0", "n2"], ["r0"])
    assert (tmp_path / "output-linked/stats.json").exists() and before == {
        file: file.read_bytes() for file in index.iterdir()
    }
    assert "exists" in cli("link", index).stderr and "no entities.parquet" in cli("link", tmp_path).stderr


CONLLU = """# newdoc id = story
# global.Entity = eid-etype-head-other
# sent_id = own-7
# text = Ilse Varnhagen can't stay.
1	Ilse	Ilse	PROPN	NNP	_	5	nsubj	_	Entity=(gold-person-1
2	Varnhagen	Varnhagen	PROPN	NNP	_	1	flat	_	Entity=gold)
3-4	can't	_	_	_	_	_	_	_	_
3	ca	can	AUX	MD	_	5	aux	_	_
4	n't	not	PART	RB	_	5	advmod	_	_
5	stay	stay	VERB	VB	_	0	root	_	SpaceAfter=No
6	.	.	PUNCT	.	_	5	punct	_	_

# sent_id = own-9
# text = She left.
1	She	she	PRON	PRP	_	2	nsubj	_	Entity=(gold-person-1)
2	left	leave	VERB	VBD	_	0	root	_	SpaceAfter=No
3	.	.	PUNCT	.	_	2	punct	_	_

"""
CONLL = (
    "#begin document (own); part 000\n"
    + "".join(
        f"own\t0\t{n}\t{word}\t{chain}\n"
        for n, (word, chain) in enumerate(
            [("Ilse", "(7"), ("Varnhagen", "7)"), ("said", "-"), ("she", "(7)"), ("left", "-")]
        )
    )
    + "\n#end document\n"
)


@pytest.mark.parametrize(("format", "text"), [("conllu", CONLLU), ("conll", CONLL)])
def test_a_labelled_file_keeps_its_tokens_and_ids(cli, tmp_path, format, text):
    key, response = tmp_path / f"key.{format}", tmp_path / f"response.{format}"
    key.write_text(text + text.replace("story", "second").replace("(own)", "(second)").replace("own-", "next-"))
    samewho.resolve(key, lang="en").export(response)
    theirs, ours = ([line.rsplit("\t", 1)[0] for line in path.read_text().splitlines()] for path in (key, response))
    assert ours == theirs and "gold" not in response.read_text()
    assert "100.0" in cli("score", key, response).stdout.splitlines()[-1]


def test_english_trees_are_exported_in_universal_dependencies(tmp_path):
    samewho.resolve("Ilse is the head of the bank, and she sold cats, dogs and fish in Leeds.").export(
        tmp_path / "a.conllu"
    )
    rows = [line.split("\t") for line in (tmp_path / "a.conllu").read_text().splitlines() if line[:1].isdigit()]
    tree = {row[1]: (row[7], rows[int(row[6]) - 1][1]) for row in rows}
    assert tree["head"][0] == "root" and tree["is"] == ("cop", "head") and tree["of"] == ("case", "bank")
    assert tree["bank"] == ("nmod", "head") and tree["fish"] == ("conj", "cats") and tree["and"] == ("cc", "fish")
