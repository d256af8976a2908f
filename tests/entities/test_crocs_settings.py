"""Choosing CROCS, and settings files."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import samewho
from samewho.core import InputError, Settings
from samewho.core.crocs import CrocsSettings
from samewho.corpus.options import settings_of
from samewho.knowledge.build import build_index
from samewho.read.settings import read_settings, write_settings

shares = st.floats(0, 1)
choices = st.builds(CrocsSettings, alpha=shares, k=st.integers(2, 9), sampled=st.booleans(), threshold=shares)
names = st.text(st.characters(categories=["L", "N", "Zs"], include_characters="\"'#=\\"), min_size=1, max_size=9)
paths = st.lists(names.map(lambda name: str(Path(f"{name}.db").absolute())), max_size=2).map(tuple)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    def save(text, encoding="utf-8"):
        path = tmp_path_factory.getbasetemp() / "settings.toml"
        path.write_bytes(text.encode(encoding))
        return path

    return save


@given(st.builds(Settings, crocs=st.none() | choices, theta=st.none() | shares, kb=paths, models=paths))
def test_settings_come_back_as_they_were_saved(saved, settings):
    write_settings(settings, path := saved(""))
    assert read_settings(path) == settings


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_notepad_is_read_and_its_paths_start_from_its_folder(saved, encoding):
    path = saved("kb = ['España.db', 'none']\r\ntheta = 1\r\n[crocs]\r\nk = 3\r\n", encoding)
    assert read_settings(path) == Settings(
        kb=(str(path.parent / "España.db"), "none"), theta=1, crocs=CrocsSettings(k=3)
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("theta = 0,5", "not TOML.*line 1"),
        ("thetta = 0.5", "perhaps you mean theta"),
        ("alpha = 0.5", r"below a line \[crocs\]"),
        ("[crocs]\ntheta = 0.5", r"above the line \[crocs\]"),
        ("theta = '0.5'", "give a number"),
        ("theta = nan", "from 0 to 1"),
        ("kb = [1]", "list of paths"),
        ("crocs = true", "not a table"),
        ("version = 2", "upgrade"),
        ("[crocs]\nk = 1", "from 2 up"),
        ("[crocs]\nk = 2.5", "whole number"),
        ("[crocs]\nalpha = 2", "from 0 to 1"),
        ("[crocs]\nsampled = 'no'", "true or false"),
        ("[crocs]\nmethod = 'ward'", "spectral, metis, kmeans"),
        ("lean = 1\n[crocs]", "no meaning for CROCS"),
    ],
)
def test_a_mistake_is_told_in_one_line_with_the_file(saved, text, message):
    with pytest.raises(InputError, match=message) as caught:
        read_settings(saved(text))
    assert "settings.toml" in str(caught.value) and "\n" not in str(caught.value)


def test_options_override_the_file(saved):
    path = saved("theta = 0.3\nchains = 'skipcor'\n[crocs]\nk = 3")
    assert settings_of({"settings": path, "theta": 0}) == Settings(theta=0, chains="skipcor", crocs=CrocsSettings(k=3))
    assert settings_of({"settings": path, "entities": "crocs"}).crocs.k == 3
    assert settings_of({"settings": path, "entities": "default"}).crocs is None
    assert settings_of({"settings": saved("lean = 1"), "entities": "crocs"}) == Settings(crocs=CrocsSettings())


def test_a_missing_file_stops_the_command_before_it_makes_a_store(cli, stories, tmp_path):
    done = cli("resolve", stories, "--settings", "absent.toml", cwd=tmp_path)
    assert done.returncode == 1 and "absent.toml cannot be read" in done.stderr
    assert not list(tmp_path.iterdir())


CELLO = "played the cello concerto with the symphony orchestra at the winter festival."
TEXTS = {
    "full": f"On Monday, Maria Okafor {CELLO}",
    "short": f"On Friday, Mrs Okafor {CELLO}",
    "other name": f"On Sunday, Helen Brandt {CELLO}",
    "other life": "Police arrested Peter Novak for smuggling diamonds across the border.",
}


def people(corpus):
    return sorted(sorted({m.document for m in entity.mentions}) for entity in corpus.search(type="PER"))


def records(*ids):
    return [{"id": id, "text": TEXTS[id], "lang": "en"} for id in ids]


def test_with_blocking_only_compatible_names_meet_and_short_forms_are_among_them():
    with samewho.resolve(records("full", "other name"), entities="crocs") as corpus:
        corpus.add(records("short", "other life"), entities="crocs")
        assert people(corpus) == [["full", "short"], ["other life"], ["other name"]]


def test_without_blocking_context_alone_decides_and_a_change_of_method_reaches_the_old_documents(saved):
    path = saved("[crocs]\nblocking = false")
    with samewho.resolve(records("full", "other name")) as corpus:
        corpus.add(records("other life"), settings=path)
        assert people(corpus) == [["full", "other name"], ["other life"]]
        corpus.add(records("short"), settings=path)
        assert people(corpus) == [["full", "other name", "short"], ["other life"]]


def test_without_blocking_a_chain_with_no_name_joins_its_entity_as_in_the_papers_example(saved, tmp_path):
    texts = [
        "The president's wife lives in the White House. The first lady helps her husband with his duties.",
        "Michelle Obama, the first lady, lives in the White House. She helps her husband, the president.",
        "Emeric Tallis plays the cello in Ghent. He gives a recital every spring.",
    ]
    lady = {"id": "Q1", "name": "Michelle Obama", "type": "PER", "titles": ["First Lady", "president's wife"]}
    (tmp_path / "kb.jsonl").write_text(json.dumps(lady))
    build_index([tmp_path / "kb.jsonl"], tmp_path / "kb.db")
    with samewho.resolve(texts, kb=tmp_path / "kb.db", lang="en") as corpus:
        assert corpus.search("Michelle Obama")[0].document_count == 1
        corpus.add([], settings=saved("[crocs]\nblocking = false"))
        [obama], [tallis] = corpus.search("Michelle Obama"), corpus.search("Tallis")
        assert "The president's wife" in [mention.text for mention in obama.mentions]
        assert tallis.document_count == 1
