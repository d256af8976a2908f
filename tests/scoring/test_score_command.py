import json
import re
import subprocess
import sys

import pytest
import typer
from typer.testing import CliRunner

from samewho.cli.score import score
from samewho.core import InputError

app = typer.Typer()
app.command()(score)

# Word, parent, and Entity= with DEPS where there is one.
WORDS = [
    ("1", "La", "2", "(e1--2"),
    ("2", "jueza", "5", ""),
    ("3", "de", "4", ""),
    ("4", "Lugo", "2", "(e2--1)e1)"),
    ("5", "dijo", "0", ""),
    ("6", "que", "7", ""),
    ("6.1", "_", "_", "(e1--1) 7:nsubj"),
    ("7", "deja", "5", ""),
    ("8", "su", "9", "(e2--2(e1--1)"),
    ("9", "ciudad", "7", "e2)"),
]
# As a user's file has it: the key's tokens lose the line break.
TEXT = "La jueza de Lugo\r\ndijo que  deja su ciudad"
RIGHT = "La jueza de Lugo=0, Lugo=1, *deja=0, su=0, su ciudad=1"


def conllu(words=WORDS, name="nota"):
    rows = [f"# newdoc id = {name}"]
    for number, form, parent, marks in words:
        entity, _, dependencies = marks.partition(" ")
        misc = f"Entity={entity}" if entity else "_"
        rows.append("\t".join([number, form, "_", "_", "_", "_", parent, "_", dependencies or "_", misc]))
    return "\n".join(rows) + "\n\n"


def export(mentions=RIGHT, text=TEXT, name="nota"):
    """Each mention is its phrase and its chain. A star marks a zero."""
    found = []
    for zero, phrase, chain in re.findall(r"(\*?)(\w[^=]*)=(\d+)", mentions):
        start = text.index(phrase)
        found.append({"start": start, "end": start + len(phrase), "chain": int(chain), "kind": zero and "zero"})
    return json.dumps({"id": name, "text": text, "mentions": found}) + "\n"


def conll(marks, words="a b c d", name="d"):
    rows = (f"{name} 0 0 {word} {mark}\n" for word, mark in zip(words.split(), marks.split(), strict=True))
    return f"#begin document ({name}); part 000\n{''.join(rows)}#end document\n"


@pytest.fixture
def run(tmp_path):
    def run(key, response, *options):
        (tmp_path / "key").write_text(key, encoding="utf-8")
        (tmp_path / "response").write_text(response, encoding="utf-8")
        arguments = [str(tmp_path / "key"), str(tmp_path / "response"), *options]
        return CliRunner().invoke(app, arguments, catch_exceptions=False)

    return run


@pytest.fixture
def report(run):
    return lambda *arguments: json.loads(run(*arguments, "--json").stdout)


@pytest.fixture
def found(report):
    """The share of the key's mentions that have a match."""
    return lambda *arguments: report(*arguments)["metrics"]["mentions"]["recall"]


def test_the_table(run):
    result = run(conll("(1) (1) (1) -"), conll("(4) (4) - -"))
    assert re.search(r"MUC +50.00 +100.00 +66.67\n", result.stdout)
    assert "3 in the key, 2 in the response" in result.stdout
    assert result.stderr == ""


@pytest.mark.parametrize("match", ["exact", "head", "partial"])
def test_an_export_of_the_raw_text_is_scored_against_a_tokenised_key(report, match):
    result = report(conllu(), export(), "--match", match)
    assert {score["f1"] for score in result["metrics"].values()} == {1}
    assert (result["key_mentions"], result["warnings"]) == (5, [])


@pytest.mark.parametrize(
    ("phrase", "matches"),
    [
        ("La jueza", {"head", "partial"}),
        ("de Lugo", set()),
        ("La jueza de Lug", {"head", "partial"}),
        ("La jueza de Lugo\r\ndijo", set()),
    ],
)
def test_a_mention_with_other_bounds(found, phrase, matches):
    response = export(RIGHT.replace("La jueza de Lugo", phrase))
    assert {
        match for match in ("exact", "head", "partial") if found(conllu(), response, "--match", match) == 1
    } == matches


def test_head_match_allows_a_wider_mention_and_partial_match_does_not(found):
    response = export(RIGHT.replace(", Lugo", ", de Lugo"))
    assert (found(conllu(), response, "--match", "head"), found(conllu(), response, "--match", "partial")) == (1, 0.8)


def test_of_two_mentions_with_the_head_the_closer_is_taken(report):
    response = export("jueza=7, jueza de Lugo=0, su=0")
    assert report(conllu(), response, "--match", "head")["metrics"]["muc"]["precision"] == 1


def test_a_zero_is_matched_by_its_verb_or_by_its_position(found):
    moved = [*WORDS[:6], WORDS[7], ("7.1", *WORDS[6][1:]), *WORDS[8:]]
    assert found(conllu(), conllu(moved)) == 1
    assert found(conllu(), conllu(moved), "--zeros", "linear") == 0.8


def test_a_zero_is_not_its_verb_and_can_be_left_out(found):
    assert found(conllu(), export(RIGHT.replace("*", ""))) == 0.8
    assert found(conllu(), export(RIGHT.replace("*deja=0", "")), "--zeros", "none") == 1


def test_a_discontinuous_mention_is_not_its_outer_span(found):
    key = conllu([("1", "a", "0", "(e1[1/2])"), ("2", "b", "1", ""), ("3", "c", "1", "(e1[2/2])")])
    whole = conllu([("1", "a", "0", "(e1"), ("2", "b", "1", ""), ("3", "c", "1", "e1)")])
    assert (found(key, key), found(key, whole), found(key, export("a b c=0", "a b c"))) == (1, 0, 0)


def test_other_tokens_of_the_same_text_are_not_compared_by_position(found):
    key = conll("(1) (2) - (1)", "ex-wife Ann can not")
    assert found(key, conll("(1 1) (2) -", "ex -wife Ann cannot")) == pytest.approx(2 / 3)


def test_placeholder_words_are_compared_by_position_with_a_warning(report):
    result = report(conll("(1) - (1 1)"), conll("(2) - (2 2)", "_ _ _ _"))
    assert result["metrics"]["conll"]["f1"] == 1
    assert "by token position" in result["warnings"][0]


def test_a_text_that_differs_a_little_is_aligned(report):
    result = report(conllu(), export(text="1. " + TEXT.replace("dijo", "díjo")))
    assert result["metrics"]["conll"]["f1"] == 1
    assert "differ a little" in result["warnings"][0]


def test_documents_pair_by_id_text_or_file_name_in_any_order(report):
    short = [("1", "Eva", "2", "(e1)"), ("2", "regresaba", "0", "")]
    key = conllu(name="a") + conllu(name="b") + conllu(short, "c")
    response = export(name="b") + export(name="first") + export("Eva=0", "Eva regresaba.", "texts/c.txt")
    result = report(key, response)
    assert (result["documents"], result["metrics"]["conll"]["f1"]) == (3, 1)


def test_a_missing_document_counts_as_missed_and_an_extra_one_is_left_out(run):
    key = conll("(1) (1) - -") + conll("(1) (1) - -", "e f g h", "lost")
    result = run(key, conll("(1) (1) - -") + conll("(1) (1) - -", "i j k l", "other"))
    assert re.search(r"MUC +50.00 +100.00", result.stdout)
    assert "'lost', are not in the response" in result.stderr
    assert "'other', are not in the key" in result.stderr


def test_singletons_count_unless_left_out(report):
    key, response = conll("(1) (1) - -"), conll("(1) (1) (2) (3)")
    assert report(key, response)["metrics"]["bcub"]["precision"] == 0.5
    assert "--no-singletons" in report(key, response)["warnings"][0]
    assert report(key, response, "--no-singletons")["metrics"]["bcub"]["precision"] == 1


def test_a_repeated_mention_earns_nothing(report):
    result = report(conll("(1) (1) - -"), conll("(1)|(1)|(2) (1) - -"))
    assert (result["response_mentions"], result["metrics"]["conll"]["f1"]) == (2, 1)
    assert "repeated" in result["warnings"][0]


def test_the_measure_of_names_looks_at_proper_names_alone(run, report):
    key = """# newdoc id = nota
        1 Ana _ PROPN _ _ 3 nsubj _ Entity=(e1
        2 Gil _ PROPN _ _ 1 flat _ Entity=e1)
        3 habló _ VERB _ _ 0 root _ _
        4 ella _ PRON _ _ 3 dep _ Entity=(e1)
        5 Gil _ PROPN _ _ 3 dep _ Entity=(e1)
        6 Anita _ PROPN _ _ 3 dep _ Entity=(e1)
        7 Lugo _ PROPN _ _ 3 dep _ Entity=(e2)
        8 Lugo _ PROPN _ _ 3 dep _ Entity=(e2)
    """
    key = re.sub(r"\n +(.*)", lambda row: "\n" + row[1].replace(" ", "\t"), key)
    response = key.replace("dep\t_\tEntity=(e1)\n7", "dep\t_\tEntity=(e3)\n7")
    assert run(key, response, "--names").stdout.endswith("66.67   POS 3, ACT 3, COR 2, MIS 1, SPU 1\n")
    assert report(key, key, "--names")["metrics"]["names"]["f1"] == 1


def test_blanc_follows_the_reference_scorer_of_the_keys_format(report):
    def marked(chains):
        return conllu([(str(n), "a", "0", f"({chain})") for n, chain in enumerate(chains, 1)])

    assert report(conll("(1) (1) (1) -"), conll("(1) (1) (2) -"))["metrics"]["blanc"]["f1"] == 0.5
    assert report(marked("111"), marked("112"))["metrics"]["blanc"]["f1"] == 0.25


@pytest.mark.parametrize(
    ("key", "response", "options", "message"),
    [
        (conllu(), export("", "La jueza no habló."), [], "another text .* 'deLugodijo.*' where the response has 'noh"),
        (conllu(), export("", "Otra cosa.", "x"), [], "the key has 'nota', and the response has 'x'"),
        (conllu(), "", [], "the response is empty"),
        ("", export(), [], "The key holds no document"),
        (conllu(), export(), ["--names"], "no proper name among the key's mentions"),
        (conll("(1 1) - -"), conll("(1 1) - -"), ["--match", "head"], "needs the heads of the key's mentions"),
    ],
)
def test_what_cannot_be_compared_is_refused(run, key, response, options, message):
    with pytest.raises(InputError, match=message):
        run(key, response, *options)


def test_the_command_loads_no_numerics_until_it_runs():
    code = "import sys, samewho.cli.score; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
