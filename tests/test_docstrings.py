"""The public API documents every parameter, and its examples give what they show."""

import doctest
import inspect

import pytest

import samewho
from samewho.corpus.options import Options

TEXTS = {
    "a": "Ilse Varnhagen runs the Corvane Institute.",
    "b": "Ilse Varnhagen has resigned.",
    "c": "Jenny Halloran wrote a novel.",
}


def public():
    for name in samewho.__all__:
        value = getattr(samewho, name)
        yield pytest.param(value, id=name)
        for own, member in inspect.getmembers(value) if inspect.isclass(value) else ():
            if not own.startswith("_") and (inspect.isfunction(member) or isinstance(member, property)):
                yield pytest.param(member, id=f"{name}.{own}")


@pytest.mark.parametrize("value", list(public()))
def test_a_docstring_names_every_parameter(value):
    names = inspect.signature(value).parameters if inspect.isfunction(value) else getattr(value, "__slots__", ())
    names = {*names, *Options.__annotations__} - {"options"} if value is samewho.resolve else names
    assert [name for name in names if name[0] != "_" and name != "self" and f"{name}: " not in value.__doc__] == []
    if inspect.isfunction(value) and value.__annotations__["return"] is not None:
        assert "Returns:" in value.__doc__


@pytest.mark.parametrize("value", list(public()))
@pytest.mark.slow
def test_an_example_gives_what_it_shows(value, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with samewho.resolve([{"id": id, "text": text} for id, text in TEXTS.items()], "samewho.db") as corpus:
        names = {"samewho": samewho, "corpus": corpus}
        example = doctest.DocTestParser().get_doctest(value.__doc__, names, "example", None, None)
        assert example.examples or isinstance(value, property)
        assert doctest.DocTestRunner().run(example).failed == 0
