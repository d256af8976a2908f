"""The pretrained models that the encoders start from, cut down to our layers and our languages' subwords."""

import json
from collections import Counter
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor

from recipes.chain_corpora import ancora
from recipes.datasets import read_rows
from samewho.core import Lang
from samewho.language.subwords import WINDOW

BASES: dict[Lang, str] = {
    "en": "intfloat/e5-small-v2",
    "es": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
# Of twelve. The upper layers serve sentence similarity, and each layer costs as much time as any other.
LAYERS = 8
# Of the multilingual model's 250,000.
SPANISH_SUBWORDS = 27_000
_PARTS = {
    "mix": "attention.output.dense",
    "first_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "second_norm": "output.LayerNorm",
}


def pretrained(lang: Lang, data: Path) -> tuple[Tokenizer, dict[str, Tensor]]:
    """The tokenizer, and weights under the names that `Network` gives them."""
    tokenizer = Tokenizer.from_file(hf_hub_download(BASES[lang], "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    base = load_file(hf_hub_download(BASES[lang], "model.safetensors"))
    subwords = base["embeddings.word_embeddings.weight"]
    if lang == "es":
        tokenizer, kept = _pruned(tokenizer, data)
        subwords = subwords[kept]
    weights = {
        "subwords.weight": subwords,
        "places.weight": base["embeddings.position_embeddings.weight"][:WINDOW]
        + base["embeddings.token_type_embeddings.weight"][0],
    }
    for kind in ("weight", "bias"):
        weights[f"norm.{kind}"] = base[f"embeddings.LayerNorm.{kind}"]
        for n in range(LAYERS):
            theirs = f"encoder.layer.{n}"
            three = [base[f"{theirs}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
            weights[f"layers.{n}.attention.{kind}"] = torch.cat(three)
            weights |= {f"layers.{n}.{ours}.{kind}": base[f"{theirs}.{part}.{kind}"] for ours, part in _PARTS.items()}
    return tokenizer, weights


def _pruned(tokenizer: Tokenizer, data: Path) -> tuple[Tokenizer, list[int]]:
    """Keeps every Latin letter, and the subwords that are commonest in Spanish text, in names and in English news."""
    texts = [document.text for document in ancora(data / "corpora/ancora_es/coref/train")]
    texts += [record["text"] for record in read_rows(data / "bulk/es_fakenews_corpus.jsonl.gz")]
    foreign = [record["label"] for record in read_rows(data / "kb/entities.jsonl.gz")]
    foreign += [record["text"] for record in read_rows(data / "bulk/wikinews_en_2019_2020.jsonl.gz")]
    counts: Counter[int] = Counter()
    for some, weight in ((texts, 12), (foreign, 1)):
        words = Counter(word for text in some for word in text.split())
        for count, encoding in zip(words.values(), tokenizer.encode_batch_fast(list(words)), strict=True):
            for subword in encoding.ids:
                counts[subword] += weight * count
    description = json.loads(tokenizer.to_str())
    vocabulary = description["model"]["vocab"]
    letters = [
        n
        for n, (text, _) in enumerate(vocabulary)
        if len(bare := text.removeprefix("▁")) <= 1 and (bare < "\u0250" or "\u2010" <= bare <= "\u20bf")
    ]
    kept = sorted(list(dict.fromkeys([0, 1, 2, 3, *letters, *dict(counts.most_common())]))[:SPANISH_SUBWORDS])
    description["model"]["vocab"] = [vocabulary[n] for n in kept]
    description["added_tokens"] = []
    description["normalizer"] = {"type": "NFKC"}
    # `Subwords` says itself whether a space stands before a word.
    description["pre_tokenizer"] = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "never", "split": True}
    return Tokenizer.from_str(json.dumps(description)), kept
