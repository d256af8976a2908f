"""A whole pipeline: spaCy's own tokenizer, then our forward pass."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy import attrs, util
from spacy.tokenizer import Tokenizer  # type: ignore[import-not-found]
from spacy.vocab import create_vocab

from samewho.language.forward.annotation import Annotation
from samewho.language.forward.decoders import Recogniser, Tagger, TreeParser
from samewho.language.forward.encoder import Encoder, WordVectors
from samewho.language.forward.layers import Floats
from samewho.language.forward.saved import ATTRIBUTES, TAGGERS, read_layers, recognise
from samewho.model import Lang

# Pieces are encoded together until they reach this many characters, which bounds the working memory.
GROUP = 4000
# Embeddings kept, at 768 bytes each. News text fills this in about half a million tokens, and then it is emptied.
CACHED_TYPES = 2**15
# spaCy never forgets a string, so the tokenizer is replaced when it holds this many.
KNOWN_STRINGS = 200_000

_COLUMNS = [*(attrs.IDS[name] for name in ATTRIBUTES), attrs.IDX, attrs.LENGTH]
_BLANK = ATTRIBUTES.index("IS_SPACE")


class Network:
    """Raises `Unrecognised` for a pipeline that it would not run as spaCy does."""

    def __init__(self, folder: Path, lang: Lang, unused: tuple[str, ...]) -> None:
        recognise(util.load_config(folder / "config.cfg", interpolate=True), lang, unused)
        self.folder, self.lang = folder, lang
        self.meta = util.load_meta(folder / "meta.json")
        shared, own = read_layers(folder / "tok2vec" / "model"), read_layers(folder / "ner" / "model")
        vectors = WordVectors(folder / "vocab") if shared["static_vectors"] or own["static_vectors"] else None
        self.encoders = Encoder(shared, vectors), Encoder(own, vectors)
        self.tagger = Tagger(folder / TAGGERS[lang])
        self.parser = TreeParser(folder / "parser")
        self.recogniser = Recogniser(folder / "ner", own)
        self.tokenizer = self._new_tokenizer()
        self.lock = Lock()
        self._forget(CACHED_TYPES)

    def annotate(self, texts: Iterable[str]) -> Iterator[Annotation]:
        """No text may be empty."""
        for group in _groups(texts):
            with self.lock:
                annotations = self._annotate(group)
            yield from annotations

    def _annotate(self, texts: list[str]) -> list[Annotation]:
        if len(self.tokenizer.vocab.strings) > KNOWN_STRINGS:
            self.tokenizer = self._new_tokenizer()
        tables = [self.tokenizer(text).to_array(_COLUMNS) for text in texts]
        tokens = np.concatenate(tables)
        types = self._types(tokens)
        lengths = [len(table) for table in tables]
        shared, own = (self._encode(number, types, lengths) for number in range(2))
        words = [self.words[row] for row in types]
        tags, pos = self.tagger(shared)
        starts, sizes = tokens[:, -2:].astype(np.int64).T
        ends, blank = starts + sizes, tokens[:, _BLANK] != 0
        annotations, first = [], 0
        for length in lengths:
            piece = slice(first, first := first + length)
            heads, deps, opens = self.parser(shared[piece], blank[piece])
            annotations.append(
                Annotation(
                    words=words[piece],
                    starts=starts[piece],
                    ends=ends[piece],
                    blank=blank[piece],
                    tags=tags[piece],
                    pos=pos[piece],
                    deps=deps,
                    heads=heads,
                    opens=opens,
                    entities=self.recogniser(own[piece], blank[piece], opens),
                    vectors=shared[piece],
                )
            )
        return annotations

    def _encode(self, number: int, types: list[int], lengths: list[int]) -> Floats:
        encoder = self.encoders[number]
        places = np.arange(len(types)) + np.repeat(np.arange(len(lengths)) * encoder.reach, lengths)
        padded = np.zeros(len(types) + (len(lengths) + 1) * encoder.reach, np.intp)
        padded[places + encoder.reach] = types
        return encoder.encode(self.embeddings[number][padded])[places]

    def _types(self, tokens: NDArray[np.uint64]) -> list[int]:
        """Each token's row of the embeddings, which are computed for the types that are new."""
        if len(self.words) + len(tokens) > len(self.embeddings[0]):
            self._forget(max(CACHED_TYPES, len(tokens) + 1))
        keys = np.ascontiguousarray(tokens[:, :3]).view("V24").ravel().tolist()
        if new := {key: token for token, key in enumerate(keys) if key not in self.rows}:
            attributes, first = tokens[list(new.values())], len(self.words)
            for encoder, embeddings in zip(self.encoders, self.embeddings, strict=True):
                embeddings[first : first + len(new)] = encoder.embed(attributes)
            strings = self.tokenizer.vocab.strings
            self.words += [strings[word] for word in attributes[:, 0].tolist()]
            self.rows.update(zip(new, range(first, len(self.words)), strict=True))
        return [self.rows[key] for key in keys]

    def _forget(self, capacity: int) -> None:
        # Row 0 stays zero, for the gaps between pieces.
        self.rows: dict[bytes, int] = {}
        self.words = [""]
        self.embeddings = [np.zeros((capacity, encoder.width), np.float32) for encoder in self.encoders]

    def _new_tokenizer(self) -> Any:
        """With none of the saved strings, which are slow to load, and only the attributes that are embedded."""
        vocab: Any = create_vocab(self.lang, util.get_lang_class(self.lang).Defaults)
        vocab.lex_attr_getters = {key: get for key, get in vocab.lex_attr_getters.items() if key in _COLUMNS}
        vocab.from_disk(self.folder / "vocab", exclude=["strings", "vectors"])
        return Tokenizer(vocab, max_cache_size=KNOWN_STRINGS).from_disk(self.folder / "tokenizer")


def _groups(texts: Iterable[str]) -> Iterator[list[str]]:
    group, size = [], 0
    for text in texts:
        group.append(text)
        size += len(text)
        if size >= GROUP:
            yield group
            group, size = [], 0
    if group:
        yield group
