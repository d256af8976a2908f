import csv
import io
import json

import pytest
import typer
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from samewho.cli.match import match
from samewho.core import InputError
from samewho.read.name_pairs import read_aliases, read_pairs

app = typer.Typer()
app.command()(match)


def run(*args):
    return CliRunner().invoke(app, list(map(str, args)), catch_exceptions=False).stdout


def saved(folder, text, encoding="utf-8"):
    path = folder / "pairs.csv"
    path.write_bytes(text.encode(encoding))
    return path


def test_two_names():
    assert json.loads(run("UE", "Unión Europea", "--strict", "--json")) == {
        "match": True,
        "score": 1,
        "rule": "initials",
    }
    assert run("York", "New York", "--type", "loc") == "no match\t0.00\t-\tYork\tNew York\n"


@pytest.mark.parametrize("flags", [[], ["--strict"]])
def test_a_list_is_grouped_into_classes(tmp_path, flags):
    names = "Name\r\nJosé María Aznar\r\nUnión Europea\r\n\r\nAznar\r\nUE\r\nAznar\r\nBig Blue\r\nIBM\r\nJuan Aznar\r\n"
    aliases = tmp_path / "aliases.tsv"
    aliases.write_text("IBM\tBig Blue\n")
    lines = run("--group", saved(tmp_path, names, "cp1252"), "--aliases", aliases, "--json", *flags).splitlines()
    assert [json.loads(line)["names"] for line in lines] == [
        ["José María Aznar", "Aznar"],
        ["Unión Europea", "UE"],
        ["Big Blue", "IBM"],
        ["Juan Aznar"],
    ]


def test_a_comma_in_a_list_is_part_of_a_name_and_a_line_without_one_is_named(tmp_path):
    names = 'Blair, Tony\nTony Blair\n"Tallis, Emeric"\n'
    assert run("--group", saved(tmp_path, names)) == "Blair, Tony\tTony Blair\nTallis, Emeric\n"
    with pytest.raises(InputError, match=r"line 4: .* no letter"):
        run("--group", saved(tmp_path, names + "---\n"))


def test_a_file_of_pairs_gives_a_line_each_and_honours_aliases(tmp_path):
    aliases = tmp_path / "aliases.tsv"
    aliases.write_text("IBM\tBig Blue\n")
    pairs = saved(
        tmp_path, 'name_a\tname_b\ttype\tlang\n"El Chapo" Guzmán\tGuzmán\tPER\tmul\nIran\tIraq\t\t\nibm\tBig Blue\n'
    )
    lines = run("--pairs", pairs, "--aliases", aliases, "--json").splitlines()
    assert [json.loads(line)["rule"] for line in lines] == ["surname", None, "alias"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('name_a,name_b\n"Aznar, José",Aznar\n', "utf-8"),
        ("Name A;Name B;\r\n\r\nAznar, José;Aznar;\r\n;;\r\n", "cp1252"),
        ('sep=,\nMy pairs\nname_b, name_a\nAznar, "Aznar, José"', "utf-8-sig"),
        ('name_a\tname_b\r"Aznar, José"\tAznar \r', "utf-16"),
    ],
)
def test_files_as_people_save_them(tmp_path, text, encoding):
    path = saved(tmp_path, text, encoding)
    assert [(pair.a, pair.b) for pair in read_pairs(path)] == read_aliases(path) == [("Aznar, José", "Aznar")]


names = st.text('ab ,;|"é', max_size=6).map(lambda text: f"x{text}y")


@given(rows=st.lists(st.tuples(names, names), max_size=4), delimiter=st.sampled_from(",;\t"))
def test_what_a_csv_writer_writes_is_read_back(tmp_path_factory, rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("name_a", "name_b"), *rows])
    assert read_aliases(saved(tmp_path_factory.getbasetemp(), text.getvalue())) == rows


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no columns name_a and name_b"),
        ("first,second\nUE,EU\n", "no columns name_a and name_b"),
        ("name_a,name_b\nUE,\n", "line 2: name_b is empty"),
        ("name_a,name_b\nAznar, José,Aznar\n", "line 2: the row has 3 cells"),
        ('name_a,name_b\n"UE,EU\nA,B\n', "line 2: the row cannot be read"),
        ("name_a,name_b,type\nUE,EU,firm\n", "line 2: There is no type 'firm'"),
        ("name_a,name_b,name_a\n", "two columns"),
        ("PK\3\4\0\0", "not a text table"),
    ],
)
def test_a_bad_file_is_refused_with_the_line_and_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        run("--pairs", saved(tmp_path, text))


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["Tony", "Blair", "Blair"], "two names, and got 3"),
        (["", "Blair"], "empty"),
        (["Blair", "--pairs", "pairs.csv"], "only one of two names"),
        (["--pairs", "no such file.csv"], "cannot be read"),
    ],
)
def test_bad_arguments(args, cause):
    with pytest.raises(InputError, match=cause):
        run(*args)
