"""Where the time goes on one core, in one run: the encoder, a plain int8 product, and a stock BERT for names alone.

    python benchmarks/speed.py DATA [--articles N]

`accuracy.py speed` times the whole command against spaCy.
"""

import argparse
import time
from pathlib import Path
from unittest import mock

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from transformers import pipeline

import samewho
from recipes.datasets import read_rows
from samewho.language.encoder import FOLDER, Encoder

BERT = "dslim/bert-base-NER"


def operations(windows):
    """Multiplications and additions in the encoder's matrix products."""
    shapes = {each.name: each.dims for each in onnx.load(FOLDER / "en.onnx").graph.initializer}
    a_subword = sum(np.prod(dims) for name, dims in shapes.items() if name.startswith("layers") and len(dims) == 2)
    a_pair = sum(2 * dims[0] for name, dims in shapes.items() if name.endswith("mix.weight"))
    a_word = sum(np.prod(shapes[f"{name}.weight"]) for name in ("hidden", "output", "projection"))
    return 2 * sum(len(w.subwords) * (a_subword + a_pair * len(w.subwords)) + len(w.firsts) * a_word for w in windows)


def plain_rate(rows=256, inner=384, columns=1536, times=3000):
    """Operations a second of one product of bytes, with nothing around it."""
    from onnxruntime import InferenceSession, SessionOptions

    random, options = np.random.default_rng(0), SessionOptions()
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["left", "right"], ["product"])],
        "plain",
        [helper.make_tensor_value_info("left", TensorProto.UINT8, [rows, inner])],
        [helper.make_tensor_value_info("product", TensorProto.INT32, [rows, columns])],
        [numpy_helper.from_array(random.integers(-63, 64, (inner, columns), np.int8), "right")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    options.intra_op_num_threads = 1
    session = InferenceSession(model.SerializeToString(), options)
    left, started = random.integers(0, 256, (rows, inner), np.uint8), time.process_time()
    for _ in range(times):
        session.run(None, {"left": left})
    return 2 * rows * inner * columns * times / (time.process_time() - started)


def whole_job(texts):
    """Its seconds, the encoder's, and the windows that it read."""
    windows, seconds, run = [], [], Encoder.run

    def timed(encoder, window):
        started, found = time.process_time(), run(encoder, window)
        seconds.append(time.process_time() - started)
        windows.append(window)
        return found

    with mock.patch.object(Encoder, "run", timed):
        started = time.process_time()
        samewho.resolve([{"text": text, "lang": "en"} for text in texts], jobs=1).close()
        return time.process_time() - started, sum(seconds), windows


def bert(texts):
    torch.set_num_threads(1)
    tagger = pipeline("ner", BERT, aggregation_strategy="simple", stride=1, device="cpu")
    tagger(texts[0])
    started = time.process_time()
    for text in texts:
        tagger(text)
    return time.process_time() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--articles", type=int, default=100)
    options = parser.parse_args()
    everything = [row["text"] for row in read_rows(options.data / "bulk/bbc2225.jsonl.gz")]
    step = len(everything) // options.articles
    whole_job(everything[1::step][:10])
    texts = everything[::step][: options.articles]
    (ours, encoder, windows), words = whole_job(texts), sum(len(text.split()) for text in texts)
    rate, plain, theirs = operations(windows) / encoder, plain_rate(), bert(texts)
    print(f"The whole job: {words / ours:,.0f} words/s, of which the encoder takes {encoder / ours:.0%}")
    print(f"Billions of operations a second: the encoder {rate / 1e9:.0f}, a plain product {plain / 1e9:.0f}")
    print(f"{BERT}: {words / theirs:,.0f} words/s, so the whole job is {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
