import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [
    ROOT / "README.md",
    ROOT / "CONTRIBUTING.md",
    *sorted((ROOT / "benchmarks").glob("*.md")),
    *sorted((ROOT / "docs").glob("*.md")),
]
TIMES = re.compile(r" in [\d.]+ s( \([\d,]+ words/s\))?|\d{4}-\d\d-\d\d[T ][\d:]+\S*")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def with_blocks(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


@pytest.fixture
def clone(demo_store, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    shutil.copy(demo_store, tmp_path / "samewho.db")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@with_blocks("python")
def test_the_python_examples_run(page, clone):
    names = {}
    for example in blocks(page, "python"):
        exec(example, names)


@with_blocks("sql")
def test_the_sql_examples_give_rows(page, demo_store):
    with closing(sqlite3.connect(demo_store)) as store:
        assert all(store.execute(example).fetchall() for example in blocks(page, "sql"))


@with_blocks("console")
def test_the_commands_print_what_the_page_shows(page, clone):
    """Times differ from run to run, and a last line of "…" stands for the rest."""
    for step in "".join(blocks(page, "console")).split("$ ")[1:]:
        command, _, shown = step.partition("\n")
        done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
        assert done.returncode == 0, done.stdout
        printed, shown = (TIMES.sub("", text).strip() for text in (done.stdout, shown))
        assert printed[: len(shown) - 1] + "…" == shown if shown.split("\n")[-1] == "…" else printed == shown


def test_the_command_line_page_has_every_command_and_every_option_of_resolve(cli):
    page = (ROOT / "docs/cli.md").read_text(encoding="utf-8")
    commands = re.findall(r"^  ([a-z]+)  ", cli("--help").stdout, re.MULTILINE)
    options = set(re.findall(r"^  (--[a-z-]+)", cli("resolve", "--help").stdout, re.MULTILINE)) - {"--help", "--output"}
    assert min(len(commands), len(options)) > 10
    assert [word for word in (*commands, *options) if f"`{word}" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], file


@pytest.mark.parametrize("page", ["CONTRIBUTING.md", "docs/architecture.md"])
def test_the_guides_name_files_that_exist(page):
    paths = re.findall(r"`([\w/]+/(?:\w+\.\w+)?)`", (ROOT / page).read_text(encoding="utf-8"))
    assert [path for path in paths if not any((home / path).exists() for home in (ROOT, ROOT / "src/samewho"))] == []
