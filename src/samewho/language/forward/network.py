"""A whole pipeline: from the text of each piece to its `Annotation`."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from threading import Lock

import numpy as np

from samewho.core import Lang
from samewho.core.batches import batched
from samewho.language.forward.annotation import Annotation
from samewho.language.forward.decoders import Recogniser, Tagger, TreeParser
from samewho.language.forward.encoder import Encoder, WordVectors
from samewho.language.forward.layers import Floats
from samewho.language.forward.saved import TAGGERS, read_json, read_layers, recognise
from samewho.language.forward.tokenizer import Tokenizer
from samewho.language.forward.transitions import Ints
from samewho.language.forward.words import Token, Words

# Pieces are encoded together until they reach this many characters, which bounds the working memory.
GROUP = 4000
# Embeddings kept, at 768 bytes each. News text fills this in about half a million tokens, and then it is emptied.
CACHED_TYPES = 2**15


class Network:
    """Raises `Unrecognised` for a pipeline that it would not run as spaCy does."""

    def __init__(self, folder: Path, lang: Lang, unused: tuple[str, ...]) -> None:
        recognise(folder, lang, unused)
        self.folder = folder
        self.meta = read_json(folder / "meta.json")
        shared, own = read_layers(folder / "tok2vec" / "model"), read_layers(folder / "ner" / "model")
        vectors = WordVectors(folder / "vocab") if shared["static_vectors"] or own["static_vectors"] else None
        self.encoders = Encoder(shared, vectors), Encoder(own, vectors)
        self.tagger = Tagger(folder / TAGGERS[lang])
        self.parser = TreeParser(folder / "parser")
        self.recogniser = Recogniser(folder / "ner", own)
        self.tokenizer = Tokenizer(folder / "tokenizer")
        self.attributes = Words(folder / "vocab")
        self.lock = Lock()
        self._forget(CACHED_TYPES)

    def annotate(self, texts: Iterable[str]) -> Iterator[Annotation]:
        """No text may be empty."""
        for group in batched(texts, len, GROUP):
            with self.lock:
                annotations = self._annotate(group)
            yield from annotations

    def _annotate(self, texts: list[str]) -> list[Annotation]:
        split = [self.tokenizer(text) for text in texts]
        tokens, lengths = list(chain.from_iterable(split)), list(map(len, split))
        types = self._types(tokens)
        shared, own = (self._encode(number, types, lengths) for number in range(2))
        tags, pos = self.tagger(shared)
        words = [token[0] for token in tokens]
        sizes = np.fromiter(map(len, words), np.int64, len(words))
        blank = np.fromiter(map(str.isspace, words), np.bool_, len(words))
        steps = sizes + np.array([token[2] for token in tokens])
        starts = steps.cumsum() - steps
        starts -= np.repeat(starts[np.cumsum(lengths) - lengths], lengths)
        ends = starts + sizes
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

    def _encode(self, number: int, types: Ints, lengths: list[int]) -> Floats:
        encoder = self.encoders[number]
        places = np.arange(len(types)) + np.repeat(np.arange(len(lengths)) * encoder.reach, lengths)
        padded = np.zeros(len(types) + (len(lengths) + 1) * encoder.reach, np.intp)
        padded[places + encoder.reach] = types
        return encoder.encode(self.embeddings[number][padded])[places]

    def _types(self, tokens: list[Token]) -> Ints:
        """Each token's row of the embeddings, which are computed for the types that are new."""
        if len(self.rows) + len(tokens) >= len(self.embeddings[0]):
            self._forget(max(CACHED_TYPES, len(tokens) + 1))
        if new := dict.fromkeys(token for token in tokens if token not in self.rows):
            attributes, first = self.attributes(new), len(self.rows) + 1
            for encoder, embeddings in zip(self.encoders, self.embeddings, strict=True):
                embeddings[first : first + len(new)] = encoder.embed(attributes)
            self.rows.update(zip(new, range(first, first + len(new)), strict=True))
        return np.fromiter(map(self.rows.__getitem__, tokens), np.int64, len(tokens))

    def _forget(self, capacity: int) -> None:
        # Row 0 stays zero, for the gaps between pieces.
        self.rows: dict[Token, int] = {}
        self.embeddings = [np.zeros((capacity, encoder.width), np.float32) for encoder in self.encoders]
