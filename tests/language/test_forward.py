"""Our forward pass against stock spaCy, and against itself."""

import os
import runpy
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.typing import NDArray

from samewho.core import ModelError
from samewho.language import pipelines
from samewho.language.forward import compiled, network, tokenizer, words
from samewho.language.forward.layers import Convolution, Linear, Maxout
from samewho.language.parser import Parser

# The long passages are from the Gettysburg Address and Don Quixote.
TEXTS = {
    "en": [
        "Four score and seven years ago our fathers brought forth on this continent, a new nation, conceived in "
        "Liberty, and dedicated to the proposition that all men are created equal.\n\nNow we are engaged in a great "
        "civil war, testing whether that nation, or any nation so conceived and so dedicated, can long endure. We are "
        "met on a great battle-field of that war. We have come to dedicate a portion of that field, as a final resting "
        "place for those who here gave their lives that that nation might live.",
        "SHARES FALL IN NEW YORK\n\nDr. Ilse Varnhagen, who's run the Corvane Institute since May 3, 2019, said: “We "
        "can't pay £1.5bn (about $2bn) for the colour-coded U.S. plants.” She'll meet Barack Obama's agent in St. "
        "Louis at 9 a.m. :) See https://example.org/a?b=1.\n\n- Petra Lindqvarn\n- Zoe\u0308 X",
        "A hearing is scheduled on the issue today. What did the senator say she was looking for? More people came "
        "to Leeds than we had expected. " * 40,
    ],
    "es": [
        "En un lugar de la Mancha, de cuyo nombre no quiero acordarme, no ha mucho tiempo que vivía un hidalgo de los "
        "de lanza en astillero, adarga antigua, rocín flaco y galgo corredor. Una olla de algo más vaca que carnero, "
        "salpicón las más noches, duelos y quebrantos los sábados, lantejas los viernes, algún palomino de añadidura "
        "los domingos, consumían las tres partes de su hacienda.",
        "SOLICITANTE: OLABARRI QUINTAS, NEREA\n\nLa Sra. Olabarri, alcaldesa de Valdemirra, dimitió ayer. «¿Quién se "
        "lo dijo al Banco de España?», preguntó en EE. UU. el 3 de mayo. ¡Costó 1.500 €! Iker Quintas la sustituirá.",
        "El presidente del Gobierno, José María Aznar, viajó a Lima. Dijo que la Unión Europea lo apoya. " * 50,
    ],
}
LANGS = pytest.mark.parametrize("lang", TEXTS)


@cache
def fast(lang):
    parser = Parser(lang)
    assert parser.network
    return parser


@cache
def stock(lang):
    return Parser(lang, stock=True)


def assert_same(ours, theirs, tolerance=0.0):
    for field in fields(ours):
        if field.name != "vectors":
            assert getattr(ours, field.name) == getattr(theirs, field.name), field.name
    if theirs.vectors is None:
        assert ours.vectors is None
    else:
        np.testing.assert_allclose(ours.vectors, theirs.vectors, rtol=0, atol=tolerance, strict=True)


def copy_of_english(tmp_path, old="", new=""):
    source = Path(fast("en").network.folder)
    folder = shutil.copytree(source, tmp_path / "pipeline", copy_function=shutil.copyfile)
    config = (source / "config.cfg").read_text("utf-8")
    assert old in config
    (folder / "config.cfg").write_text(config.replace(old, new), "utf-8")
    return folder


@LANGS
def test_agrees_with_stock_spacy(lang):
    texts = [*TEXTS[lang], "", " \n", "Sí", "\u200b x", "🚢 ... ?!", "x" * 300]
    parses = fast(lang).parse(texts)
    assert parses[1].entities and max(parses[1].sentences) > 1
    for ours, theirs in zip(parses, stock(lang).parse(texts), strict=True):
        assert_same(ours, theirs, 1e-4)


@LANGS
@settings(max_examples=25)
@given(data=st.data())
def test_agrees_on_jumbled_words(lang, data):
    """Nonsense drives the parser into its rare moves: second thoughts, and arcs that cross."""
    word = st.sampled_from(" ".join(TEXTS[lang][:2]).split(" ")) | st.text(max_size=4)
    text = " ".join(data.draw(st.lists(word, min_size=20, max_size=80)))
    assert_same(fast(lang).parse([text])[0], stock(lang).parse([text])[0], 1e-4)


@LANGS
def test_result_does_not_depend_on_company_or_caches(lang, monkeypatch):
    expected = [fast(lang).parse([text])[0] for text in TEXTS[lang]]
    monkeypatch.setattr(network, "CACHED_TYPES", 100)
    monkeypatch.setattr(tokenizer, "CACHED_TOKENS", 0)
    for ours, theirs in zip(Parser(lang).parse(TEXTS[lang][::-1]), expected[::-1], strict=True):
        assert_same(ours, theirs)


def test_threads_can_share_a_parser():
    texts = [f"{text} Unseen{n} word{n}." for n in range(4) for text in TEXTS["en"]]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(fast("en").parse, [[text] for text in texts]))
    for (ours,), theirs in zip(together, fast("en").parse(texts), strict=True):
        assert_same(ours, theirs)


def test_new_words_are_forgotten(monkeypatch):
    monkeypatch.setattr(network, "CACHED_TYPES", 500)
    monkeypatch.setattr(tokenizer, "CACHED_TOKENS", 500)
    parser = Parser("en")
    for n in range(10):
        parser.parse([" ".join(f"w{n}x{k}" for k in range(200))])
        assert len(parser.network.rows) <= 500
        assert len(parser.network.tokenizer.known) <= 700


@LANGS
@given(data=st.data())
def test_tokens_and_their_attributes_are_spacys(lang, data):
    theirs, ours = stock(lang)._nlp.tokenizer, fast(lang).network
    marks = [*" \n.,:;()'\"-/$%¿…_8D°", "  ", "colour", "X", "km", "http://a.org/b", "US$", "...", "y" * 100]
    part = st.sampled_from(sorted(theirs.rules)) | st.sampled_from(marks) | st.text(min_size=1, max_size=3)
    text = "".join(data.draw(st.lists(part, min_size=1, max_size=20)))
    np.testing.assert_array_equal(ours.attributes(ours.tokenizer(text)), theirs(text).to_array(list(words.ATTRIBUTES)))


def test_the_tables_of_strings_are_the_installed_spacys():
    from spacy.lang.norm_exceptions import BASE_NORMS
    from spacy.symbols import IDS

    assert words.SYMBOLS == IDS
    assert words.BASE_NORMS == BASE_NORMS


def test_an_installed_package_is_found(tmp_path, monkeypatch):
    package = tmp_path / "my_pipeline"
    folder = copy_of_english(package).rename(package / fast("en").name)
    shutil.copyfile(folder / "meta.json", package / "meta.json")
    (package / "__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    assert Parser("en", "my_pipeline").network.folder == folder


def test_a_retrained_pipeline_with_added_labels(tmp_path):
    nlp = pipelines.load(str(fast("en").network.folder))
    for name in ("parser", "ner"):
        component = nlp.get_pipe(name)
        for label in ("ship", "BOAT"):
            component.add_label(label)
        # The new classes take over the weights of old ones, and so win where those did.
        last = component.model.get_ref("upper")
        unseen = sorted(component.model.attrs["unseen_classes"])
        for parameter, gain in (("W", 0), ("b", 0.5)):
            weights = last.get_param(parameter).copy()
            weights[unseen] = weights[2 : 2 + len(unseen)] + gain
            last.set_param(parameter, weights)
        component.model.attrs["unseen_classes"] = set(unseen[-1:])
    nlp.to_disk(tmp_path)
    parser = Parser("en", str(tmp_path))
    (parse,) = parser.parse(TEXTS["en"][1:2])
    assert parser.network and {"ship", "BOAT"} & set(parse.deps)
    assert_same(parse, Parser("en", str(tmp_path), stock=True).parse(TEXTS["en"][1:2])[0], 1e-4)


def test_an_extra_component_runs_the_stock_way(tmp_path):
    folder = copy_of_english(tmp_path, '"ner"]', '"ner","merge_entities"]')
    with (folder / "config.cfg").open("a", encoding="utf-8") as config:
        config.write('\n[components.merge_entities]\nfactory = "merge_entities"\n')
    parser = Parser("en", str(folder))
    assert parser.network is None
    assert "Barack Obama" in parser.parse(["Yesterday we met Barack Obama in Paris."])[0].words


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("window_size = 1", "window_size = 2"),
        ("hidden_width = 64", "hidden_width = 128"),
        ("spacy.MaxoutWindowEncoder.v2", "spacy.MishWindowEncoder.v2"),
        ('factory = "parser"', 'factory = "beam_parser"'),
        ("spacy.Tokenizer.v1", "my.Tokenizer.v1"),
    ],
)
def test_other_architectures_are_not_recognised(tmp_path, old, new):
    assert pipelines.load_network(str(copy_of_english(tmp_path, old, new)), "en") is None


def test_a_cut_off_file_is_a_clear_error(tmp_path):
    folder = copy_of_english(tmp_path)
    os.truncate(folder / "parser" / "model", 1000)
    with pytest.raises(ModelError, match="does not load"):
        Parser("en", str(folder))


def test_spacy_and_thinc_keep_their_state():
    import gc

    import spacy
    from thinc.api import get_current_ops

    ops, getters = get_current_ops(), dict(spacy.blank("en").Defaults.lex_attr_getters)
    fast("en").parse(["Ten cats."])
    Parser("en", stock=True).parse(["Ten cats."])
    assert get_current_ops() is ops and gc.isenabled()
    blank = spacy.blank("en")
    assert blank.Defaults.lex_attr_getters == getters
    assert blank("Ten")[0].like_num


WARM_PARSE = """
import sys
unpickled = []
sys.addaudithook(lambda event, details: event == "pickle.find_class" and unpickled.append(details))
from samewho.language.parser import Parser
parser = Parser(sys.argv[1])
assert parser.network and parser.parse(["Ana met Iker in Lima."])[0].words
assert not unpickled, unpickled
assert "numba" not in sys.modules
import pickle
pickle.loads(pickle.dumps(int))
assert unpickled, "the hook hears nothing"
"""


@LANGS
def test_a_warm_parse_unpickles_nothing(lang):
    fast(lang)
    done = subprocess.run([sys.executable, "-c", WARM_PARSE, lang], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr


def total(numbers: NDArray[np.int64]) -> int:
    return numbers[0] + numbers[-1]


def run_total():
    """A new kernel knows only what the cache holds, as in a new process."""
    return compiled.kernel(1)(total)(np.array([40, 0, 2]))


@pytest.fixture
def kept(tmp_path, monkeypatch):
    """The file of `total`, in a cache of its own."""
    monkeypatch.setenv("SAMEWHO_CACHE", str(tmp_path))
    assert run_total() == 42
    (file,) = (tmp_path / "kernels").iterdir()
    return file


def test_compiles_with_nowhere_to_keep_the_code(tmp_path, monkeypatch):
    """A file stands where the cache would be, which stops even the superuser."""
    (tmp_path / "cache").touch()
    monkeypatch.setenv("SAMEWHO_CACHE", str(tmp_path / "cache"))
    assert run_total() == 42


@pytest.mark.parametrize("damage", [lambda code: b"", lambda code: code[:100], lambda code: code[:-1] + b"?"])
def test_damaged_code_is_replaced_and_then_kept(kept, damage):
    damaged = damage(kept.read_bytes())
    kept.write_bytes(damaged)
    assert run_total() == 42 and kept.read_bytes() != damaged
    mended = kept.stat().st_ino
    assert run_total() == 42 and kept.stat().st_ino == mended


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="only the superuser can give a file away")
def test_another_users_code_is_not_run(kept):
    os.chown(kept, 12345, -1)
    assert run_total() == 42 and kept.stat().st_uid == 0


def test_changed_source_is_compiled_afresh(kept, tmp_path):
    file = tmp_path / "edited.py"
    for factor in (2, 3):
        file.write_text(f"def times(numbers: Ints): return {factor} * numbers[0]")
        times = runpy.run_path(str(file), {"Ints": NDArray[np.int64]})["times"]
        assert compiled.kernel(1)(times)(np.array([7])) == 7 * factor


@pytest.mark.parametrize(
    "numbers",
    [
        [1, 2],
        np.ones(2, np.int32),
        np.ones(2, np.dtype(np.int64).newbyteorder()),
        np.ones((2, 2), np.int64),
        np.ones(4, np.int64)[::2],
        np.frombuffer(bytes(16), np.int64),
        np.frombuffer(bytearray(17), np.int64, offset=1),
    ],
)
def test_a_kernel_refuses_other_arrays(numbers):
    with pytest.raises(TypeError, match=r"total needs numbers as .* 1-D int64 array"):
        compiled.kernel(1)(total)(numbers)


def test_an_error_in_a_kernel_is_raised(kept):
    def fail(numbers: NDArray[np.int64]) -> None:
        if numbers[0]:
            raise ValueError

    failing = compiled.kernel(1)(fail)
    assert failing(np.array([0])) == 0
    with pytest.raises(RuntimeError, match="fail raised an error"):
        failing(np.array([1]))


def normal(seed, *shape):
    return np.random.default_rng(seed).normal(size=shape).astype(np.float32)


@given(st.integers(1, 60), st.integers(1, 40), st.integers(1, 70))
def test_a_linear_layer_is_numpys_and_exact_by_row(count, inputs, outputs):
    rows, weights, bias = normal(0, count, inputs), normal(1, outputs, inputs), normal(2, outputs)
    layer = Linear(weights, bias)
    np.testing.assert_allclose(layer(rows), rows @ weights.T + bias, atol=1e-4)
    np.testing.assert_array_equal(layer(rows), np.concatenate([layer(row[None]) for row in rows]))


@settings(max_examples=30)
@given(st.integers(3, 220))
def test_a_convolution_is_a_maxout_of_each_window(count):
    weights = normal(0, 32, 3, 96), normal(1, 32, 3), normal(2, 32), normal(3, 32)
    rows = normal(4, count, 32)
    windows = np.hstack([rows[:-2], rows[1:-1], rows[2:]])
    best = (np.einsum("ri,upi->rup", windows, weights[0]) + weights[1]).max(axis=2)
    plain = (best - best.mean(axis=1, keepdims=True)) / best.std(axis=1, keepdims=True) * weights[2] + weights[3]
    np.testing.assert_allclose(Maxout(*weights)(windows), plain, atol=1e-4)
    np.testing.assert_allclose(Convolution(*weights)(rows), rows[1:-1] + plain, atol=1e-4)
