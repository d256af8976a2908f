"""`samewho train`, on a made-up corpus with a convention of its own: a pronoun is the object before it."""

import io
import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import samewho
from samewho.chains.models import FORMAT, ChainModel
from samewho.core import InputError, ModelError
from samewho.pipeline.analysis import load_models, shipped_model
from samewho.pipeline.progress import Progress
from samewho.read.labelled import read_labelled
from samewho.training.own_corpus import referring
from samewho.training.published import read_skips
from samewho.training.run import train

NAMES = "Anna Maria Laura Susan Helen Julia Emma Sarah Alice Karen Nora Clara".split()
NEW = "Linda thanked Olivia. She left the room."


def conll(count):
    rng, lines = random.Random(0), []
    for number in range(count):
        lines.append(f"#begin document (story{number}); part 000")
        names = rng.sample(NAMES, 8)
        for n in range(0, 8, 2):
            verb, then = rng.choice(["thanked", "met", "called"]), rng.choice(["left", "cleaned", "entered"])
            first = [(names[n], f"({n})"), (verb, "-"), (names[n + 1], f"({n + 1})"), (".", "-")]
            second = [("She", f"({n + 1})"), (then, "-"), ("the", "(9"), ("room", "9)"), (".", "-")]
            for sentence in (first, second):
                lines += [*(f"story{number} 0 {i} {word} X {mark}" for i, (word, mark) in enumerate(sentence)), ""]
        lines.append("#end document")
    return "\n".join(lines) + "\n"


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "train.conll").write_text(conll(12))
    return tmp_path / "train.conll"


def antecedent_of_she(**options):
    spans = [(NEW.index(words), NEW.index(words) + len(words)) for words in ("Linda", "Olivia", "She", "the room")]
    record = {"id": "new", "text": NEW, "lang": "en", "mentions": [{"start": a, "end": b} for a, b in spans]}
    with samewho.resolve([record], **options) as resolved:
        chains = {NEW[m.start : m.end]: m.chain for m in resolved.documents[0].mentions}
    return [name for name in ("Linda", "Olivia") if chains[name] == chains.get("She")]


def test_the_command_trains_a_whole_model_that_resolve_uses(cli, tmp_path):
    (tmp_path / "train.conll").write_text(conll(40))
    done = cli("train", "train.conll", "-o", "own.npz", "--skips", "0-1", "--jobs", 1, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert "Learning to rank antecedents" in done.stderr
    assert "640 mentions in 40 documents" in done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["own.npz", "train.conll"]
    assert antecedent_of_she(model=[tmp_path / "own.npz"]) == ["Olivia"]


@pytest.mark.parametrize(
    ("system", "skips", "expected"),
    [("skipcor", "0,3", (0, 3)), ("skipcor-zero", None, (0,)), ("skipcor-pair", "0-1", (0, 1))],
)
def test_the_published_systems_train_on_the_labelled_mentions(corpus, system, skips, expected):
    path = corpus.with_name("crfs.npz")
    train([corpus], path, Progress(), system=system, skips=skips, jobs=1)
    model = load_models([str(path)])["en"]
    assert (model.skipcor.skips, model.skipcor.pairwise, model.published) == (expected, "pair" in system, True)
    assert antecedent_of_she(model=[path], chains="skipcor", given_mentions=True) == ["Olivia"]


def test_workers_and_repeated_files_change_nothing(corpus, caplog):
    one, two = corpus.with_name("one.npz"), corpus.with_name("two.npz")
    train([corpus], one, Progress(), system="skipcor", skips="0-1", jobs=1)
    train([corpus, corpus], two, Progress(), system="skipcor", skips="0-1", jobs=2)
    assert one.read_bytes() == two.read_bytes()
    assert "12 documents are given twice" in caplog.text


SPANISH = "La alcaldesa dijo que no había nada que hacer por ella".split()


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("Just some prose.", {}, "no known format"),
        ("#begin document (a)\na 0 0 Ann X (1)\n#end document\n", {}, "no chain has two mentions"),
        (conll(1), {"system": "skipcor", "skips": "90"}, "no two mentions corefer at any of these skips"),
        (conll(1), {"system": "skipcor-zero", "skips": "0-3"}, "skip 0 only"),
        (conll(1), {"jobs": 0}, "leaves no worker"),
        (
            conll(1) + "#begin document (b)\n" + "".join(f"b 0 0 {w} X (1)\n" for w in SPANISH),
            {},
            "1 in en and 1 in es",
        ),
    ],
    ids=range(6),
)
def test_a_failed_run_names_its_cause_and_keeps_the_earlier_model(tmp_path, text, options, message):
    (tmp_path / "in").write_text(text, encoding="utf-8")
    (tmp_path / "model.npz").write_text("earlier")
    with pytest.raises(InputError, match=message):
        train([tmp_path / "in"], tmp_path / "model.npz", Progress(), **{"jobs": 1} | options)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "model.npz"]
    assert (tmp_path / "model.npz").read_text() == "earlier"


@pytest.mark.parametrize(
    ("output", "message"),
    [("train.conll", "one of the inputs"), ("no/m.npz", "cannot be written"), (".", "plain file")],
)
def test_an_output_that_cannot_be_written_is_refused(corpus, output, message):
    with pytest.raises(InputError, match=message):
        train([corpus], corpus.parent / output, Progress())


def test_skips_are_numbers_and_ranges():
    assert read_skips("10, 0-2,1") == (0, 1, 2, 10)
    for text in ("", "-1", "5-2", "a", "1,,2", "0-999999999999"):
        with pytest.raises(InputError, match="not a set of skips"):
            read_skips(text)


def test_corefuds_predicates_appositives_relatives_and_clauses_are_left_out(tmp_path):
    rows = """Ann PROPN 9 nsubj (e1--1)|, PUNCT 3 punct|chair NOUN 1 appos (e1--1)|who PRON 5 nsubj (e1--1)
        |won VERB 1 acl|her PRON 7 nmod (e1--1)|seat NOUN 5 obj (e2--1-CorefType:pred.definit)|is AUX 9 cop
        |mayor NOUN 0 root (e1--1)|it PRON 11 nsubj (e3--2|rained VERB 9 parataxis e3)"""
    lines = ["# newdoc id = a", "# global.Entity = eid-etype-head-other"]
    for n, (word, tag, head, relation, *entity) in enumerate(map(str.split, rows.split("|")), 1):
        lines.append(f"{n}\t{word}\t_\t{tag}\t_\t_\t{head}\t{relation}\t_\t{'Entity=' + entity[0] if entity else '_'}")
    (tmp_path / "a.conllu").write_text("\n".join(lines) + "\n\n")
    [document] = read_labelled(tmp_path / "a.conllu")
    assert len(document.mentions) == 7
    assert [document.text[m.start : m.end] for m in referring(document, "en").mentions] == ["Ann", "her"]


def test_a_model_that_version_0_1_0_trained_keeps_its_convention():
    path = Path(__file__).parent / "format-1.npz"
    assert json.loads(str(np.load(path)["about"]))["format"] == 1
    assert antecedent_of_she(model=[path]) == ["Olivia"]
    assert antecedent_of_she(model=[path], chains="skipcor", given_mentions=True) == ["Olivia"]


@pytest.fixture(scope="module")
def saved():
    model, stream = shipped_model("en"), io.BytesIO()
    one = replace(model.skipcor, skips=(0,), weights=model.skipcor.weights[:, :1], scales=0.01)
    replace(model, skipcor=one, ranker=model.detector).save(stream)
    return stream.getvalue()


def with_about(saved, **changes):
    arrays, stream = dict(np.load(io.BytesIO(saved))), io.BytesIO()
    np.savez(stream, **arrays | {"about": np.array(json.dumps(json.loads(str(arrays["about"])) | changes))})
    return stream.getvalue()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "not a whole samewho model"),
        (lambda data: b"some text", "not a whole samewho model"),
        (lambda data: data[: len(data) // 2], "not a whole samewho model"),
        (lambda data: data[:5000] + bytes(500) + data[5500:], "not a whole samewho model"),
        (lambda data: with_about(data, skips=[0, 1]), "not a whole samewho model"),
        (lambda data: with_about(data, lang="fr"), "not a whole samewho model"),
        (lambda data: with_about(data, format=FORMAT + 1), "newer than this; upgrade samewho"),
    ],
)
def test_a_broken_or_newer_model_gets_a_clear_error(saved, damage, message):
    assert ChainModel.load(io.BytesIO(saved), "own.npz").skipcor.skips == (0,)
    with pytest.raises(ModelError, match=rf"own\.npz .*{message}"):
        ChainModel.load(io.BytesIO(damage(saved)), "own.npz")
