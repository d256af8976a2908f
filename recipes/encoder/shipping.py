"""Exports a checkpoint, checks the export against it, and replaces the language's file in `language/data/`."""

import logging
from itertools import islice
from pathlib import Path

import torch
from tokenizers import Tokenizer

from recipes.datasets import read_rows
from recipes.encoder import export, train
from recipes.encoder.network import Network
from samewho.core import Lang
from samewho.language.encoder import FOLDER, Encoder
from samewho.language.subwords import Subwords, Window
from samewho.language.tokens import tokenize

# Typical text, from which the int8 graph takes its smoothing and its vectors' projection. No label is read.
SAMPLES: dict[Lang, str] = {"en": "wikinews_en_2019_2020", "es": "es_fakenews_corpus"}
SAMPLE_WINDOWS, CHECKED_WINDOWS = 80, 20
# The int8 graph must choose as the float network does for this share of words, or it does not ship.
LEAST_AGREEMENT = 0.98

log = logging.getLogger("samewho")


def _windows(data: Path, lang: Lang, tokenizer: str) -> list[Window]:
    subwords = Subwords(Tokenizer.from_str(tokenizer))
    texts = (tokenize(row["text"], lang) for row in read_rows(data / "bulk" / f"{SAMPLES[lang]}.jsonl.gz"))
    windows = (window for tokens in texts for window in subwords.windows(tokens.words, tokens.gaps))
    return list(islice(windows, SAMPLE_WINDOWS + CHECKED_WINDOWS))


def _agreement(encoder: Encoder, network: Network, windows: list[Window], output: str) -> float:
    with torch.no_grad():
        exact = network(windows)[0][:, encoder.columns[output]].argmax(1)
    rounded = torch.cat([torch.from_numpy(encoder.run(window)[0][output].argmax(1)) for window in windows])
    return float((exact == rounded).float().mean())


def ship(lang: Lang, data: Path, checkpoint: Path, *, average: bool = False, like: Path | None = None) -> None:
    """A long run learns its corpora by heart, and the chain models then trust it too far. An average does so less."""
    state, weights = train.load(checkpoint)
    if average:
        weights |= {name: (weights[name] + old) / 2 for name, old in export.restore(FOLDER / f"{lang}.onnx")[1].items()}
    network, windows = train.new_network(state, weights).eval(), _windows(data, lang, state.tokenizer)
    draft = checkpoint.with_suffix(".onnx")
    export.export(lang, state, network, windows[:SAMPLE_WINDOWS], draft, like)
    for output in ("name", "tag"):
        share = _agreement(Encoder(lang, draft), network, windows[SAMPLE_WINDOWS:], output)
        log.info("%s: int8 gives the float network's %s for %.1f%% of words", lang, output, 100 * share)
        if share < LEAST_AGREEMENT:
            raise SystemExit(f"{draft} strays too far from {checkpoint}, and is not shipped")
    (FOLDER / f"{lang}.onnx").write_bytes(draft.read_bytes())
