import pytest

from samewho.core import ModelError
from samewho.language import fetch, pipelines


def test_a_package_with_another_checksum_is_refused_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("SAMEWHO_CACHE", str(tmp_path))
    monkeypatch.setitem(fetch.PINNED, "en_core_web_sm", "00" * 32)
    with pytest.raises(ModelError, match="could not be fetched"):
        fetch.cached_pipeline("en_core_web_sm")
    assert list(tmp_path.iterdir()) == []


def test_the_users_folder_comes_first(tmp_path, monkeypatch):
    (tmp_path / "config.cfg").touch()
    monkeypatch.setenv("SAMEWHO_SPACY_ES", str(tmp_path))
    assert pipelines.locate("es") == str(tmp_path.resolve())


def test_an_unknown_pipeline_is_named(monkeypatch):
    monkeypatch.setenv("SAMEWHO_SPACY_EN", "en_core_web_xl")
    with pytest.raises(ModelError, match="SAMEWHO_SPACY_EN=en_core_web_xl"):
        pipelines.locate("en")
