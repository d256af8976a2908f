"""The shipped encoders: int8 against plain arithmetic, and what a parse promises."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from onnx.numpy_helper import to_array
from scipy.special import ndtr, softmax

import samewho
from recipes.spacy_pipelines import stock_pipeline
from samewho.language.encoder import FOLDER, Encoder
from samewho.language.parser import parser
from samewho.language.tokens import tokenize

STORIES = {"en": "06-bank-results.txt", "es": "10-alcaldesa.txt"}


def in_floating_point(arrays, window):
    def linear(states, name):
        states = states * arrays.get(f"{name}.smoothing", 1)
        return states @ (arrays[f"{name}.weight"] * arrays[f"{name}.weight scale"]) + arrays[f"{name}.bias"]

    def norm(states, name):
        states = (states - states.mean(1, keepdims=True)) / states.std(1, keepdims=True)
        return states * arrays[f"{name}.weight"] + arrays[f"{name}.bias"]

    def gelu(states):
        return states * ndtr(states)

    count = len(window.subwords)
    states = arrays["subwords.weight"][window.subwords] * arrays["subwords.weight scale"][window.subwords]
    places = (arrays["places.weight"] * arrays["places.weight scale"])[:count]
    states = norm(states + places + arrays["shapes.weight"][window.shapes], "norm")
    for layer in [name.removesuffix(".up.bias") for name in arrays if name.endswith(".up.bias")]:
        query, key, value = linear(states, f"{layer}.attention").reshape(count, 3, -1, 32).transpose(1, 2, 0, 3)
        attended = (softmax(query @ key.mT / np.sqrt(32), -1) @ value).swapaxes(0, 1).reshape(count, -1)
        states = norm(states + linear(attended, f"{layer}.mix"), f"{layer}.first_norm")
        states = norm(states + linear(gelu(linear(states, f"{layer}.up")), f"{layer}.down"), f"{layer}.second_norm")
    words = norm(states[window.firsts] + states[window.lasts], "word_norm")
    return linear(np.hstack([words, gelu(linear(words, "hidden"))]), "output")


@pytest.mark.parametrize("lang", ["en", "es"])
def test_int8_agrees_with_floating_point_and_cannot_overflow(lang, stories):
    arrays = {each.name: to_array(each) for each in onnx.load(FOLDER / f"{lang}.onnx").graph.initializer}
    matrices = [
        array
        for name, array in arrays.items()
        if array.dtype == np.int8 and not name.startswith(("subwords", "places"))
    ]
    # Without VNNI, two products of a weight and an activation of up to 255 are summed in 16 bits.
    assert 2 * 255 * max(int(abs(matrix).max()) for matrix in matrices) < 2**15
    encoder, tokens = parser(lang), tokenize((stories / STORIES[lang]).read_text("utf-8"), lang)
    window = next(encoder.subwords.windows(tokens.words, tokens.gaps))
    exact, (rounded, _) = in_floating_point(arrays, window), encoder.run(window)
    for name in ("name", "tag"):
        assert np.mean(rounded[name].argmax(1) == exact[:, encoder.columns[name]].argmax(1)) > 0.95
    assert np.std(np.hstack(list(rounded.values())) - exact) < 0.1 * np.std(exact)


def test_the_weights_fit_in_sixty_megabytes():
    weights = [*FOLDER.glob("*.onnx"), *(FOLDER.parent.parent / "chains" / "data").glob("*.npz")]
    assert len(weights) == 4
    assert sum(path.stat().st_size for path in weights) <= 60_000_000


def test_a_parse_does_not_depend_on_other_texts_or_threads(stories):
    texts = [path.read_text("utf-8") for path in sorted(stories.iterdir())[:6]]
    alone = Encoder("en").parse(texts[3])
    with ThreadPoolExecutor(3) as threads:
        among = list(threads.map(parser("en").parse, texts))[3]
    assert (alone.entities, alone.heads, alone.tags) == (among.entities, among.heads, among.tags)
    assert alone.vectors.small.tobytes() == among.vectors.small.tobytes()


@settings(max_examples=25)
@given(st.text(max_size=80), st.sampled_from(["en", "es"]))
def test_any_text_gives_whole_trees_and_names_inside_sentences(text, lang):
    parse = parser(lang).parse(text)
    assert len(parse.top_down) == len(parse.tags) == len(parse.deps) == len(parse.vectors.small) - 1 == len(parse)
    assert [parse.sentences[head] for head in parse.heads] == list(parse.sentences)
    assert all(parse.sentences[start] == parse.sentences[end - 1] for start, end, _ in parse.entities)


def test_a_damaged_encoder_names_its_remedy(tmp_path):
    (tmp_path / "en.onnx").write_bytes((FOLDER / "en.onnx").read_bytes()[:1000])
    with pytest.raises(samewho.SamewhoError, match="install samewho again"):
        Encoder("en", tmp_path / "en.onnx")


@pytest.mark.slow
def test_the_main_job_needs_neither_spacy_nor_a_network():
    program = """
import socket, sys
sys.modules.update(spacy=None, numba=None, torch=None)
socket.socket.connect = None
"""
    program += "import samewho; print(len(samewho.resolve(['Ana Ruiz left.', 'Ana Ruiz se fue ayer.']).documents))"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "2\n"


@pytest.mark.slow
def test_onnx_runtime_keeps_no_telemetry(tmp_path):
    """It would write a device id and a queue of events under the home folder."""
    program = "from samewho.language.encoder import Encoder; Encoder('en').parse('Ann left.')"
    subprocess.run([sys.executable, "-c", program], env={"HOME": str(tmp_path)}, check=True)
    assert list(tmp_path.rglob("*")) == []


@pytest.mark.slow
def test_a_named_spacy_pipeline_takes_the_encoders_place(monkeypatch, tmp_path):
    text = "The United States hired Dr Laura Whitcombe.\n\nShe  lives in\nLondon."
    with samewho.resolve(text, tmp_path / "s.db") as corpus:
        monkeypatch.setenv("SAMEWHO_SPACY_EN", str(stock_pipeline("en")))
        assert parser("en").name.startswith("en_core_web_sm")
        assert corpus.add([]).updated == 1
        assert {entity.name for entity in corpus.entities} == {"United States", "Laura Whitcombe", "London"}
        assert corpus.entity("Laura Whitcombe").mentions[-1].text == "She"
        monkeypatch.setenv("SAMEWHO_SPACY_EN", "no_such_pipeline")
        with pytest.raises(samewho.SamewhoError, match="neither an installed spaCy pipeline nor a folder"):
            corpus.add([])
