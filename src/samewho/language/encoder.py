"""Our own reader: one pass of a small transformer gives a text's names, sentences, tags, trees and vectors."""

import json
import os
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from samewho.core import Lang, ModelError
from samewho.language import decoding
from samewho.language.byte_rows import ByteRows
from samewho.language.case import LONGEST_LOWER_ACRONYM, restore_case
from samewho.language.decoding import Flags, Floats
from samewho.language.header_names import mark_correspondents
from samewho.language.integers import integers
from samewho.language.outputs import columns
from samewho.language.parse import VECTOR_WIDTH, Parse, part_of_speech
from samewho.language.pointers import Pointers
from samewho.language.subwords import Subwords, Window
from samewho.language.tokens import Gap, tokenize

FOLDER = Path(__file__).parent / "data"


def _session(path: Path) -> Any:
    # From version 1.29 ONNX Runtime reports its use to Microsoft, unless this is set before it loads. On Windows the
    # call below does that job.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # A plan of memory for each length of window would save no time.
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no base class
        raise ModelError(f"the encoder {path} does not load ({error}); install samewho again") from error


def _opens_inside_a_word(parse: Parse) -> bool:
    """A chunk of a longer text may begin with a word's last letters, which pass for an acronym in lower case."""
    if len(parse.entities) < 2 or parse.entities[0][:2] != (0, 1):
        return False
    first = parse.words[0]
    return first.islower() and len(first) <= LONGEST_LOWER_ACRONYM and parse.words[parse.entities[1][0]].istitle()


class Encoder:
    """Each window is run by itself on one thread, so a text's result depends on nothing but that text."""

    def __init__(self, lang: Lang, path: Path | None = None) -> None:
        self.lang, path = lang, path or FOLDER / f"{lang}.onnx"
        self._session = _session(path)
        notes = self._session.get_modelmeta().custom_metadata_map
        about = json.loads(notes["about"])
        self.name: str = about["name"]
        self.subwords = Subwords(Tokenizer.from_str(notes["tokenizer"]))
        self.columns = columns(len(about["tags"]), len(about["relations"]))
        self._relations: list[str] = about["relations"]
        # A Spanish class is a part of speech and its features.
        classes = [tag.partition(" ") for tag in about["tags"]]
        self._tags = [(part_of_speech(a), a) if lang == "en" else (a, b) for a, _, b in classes]

    def run(self, window: Window) -> tuple[dict[str, Floats], Floats]:
        """The outputs by name, and the vectors."""
        outputs, vectors = self._session.run(None, window._asdict())
        return {name: outputs[:, part] for name, part in self.columns.items()}, vectors

    def parse(self, text: str) -> Parse:
        tokens = tokenize(text, self.lang)
        breaks = np.array(tokens.gaps) == Gap.PARAGRAPH
        parse = Parse(
            lang=self.lang,
            pipeline=self.name,
            words=tokens.words,
            starts=tokens.starts,
            ends=tokens.ends,
            paragraphs=integers(breaks.cumsum() - 1),
            vectors=ByteRows.zeros(len(breaks) + 1, VECTOR_WIDTH),
            pointers=Pointers.empty(len(breaks)),
        )
        breaks[tokens.after_initials] = True
        for window in self.subwords.windows(tokens.words, tokens.gaps):
            here = slice(len(parse.heads), len(parse.heads) + len(window.firsts))
            self._read(window, breaks[here].copy(), parse, here)
        if _opens_inside_a_word(parse):
            del parse.entities[0]
        mark_correspondents(parse, text)
        parse.words = restore_case(parse.words, parse.entities, parse.paragraphs, self.lang)
        return parse

    def _read(self, window: Window, breaks: Flags, parse: Parse, here: slice) -> None:
        """Adds one window to the parse. No name or sentence goes on into the next."""
        assert parse.vectors is not None and parse.pointers is not None
        out, parse.vectors[here] = self.run(window)
        breaks[0] = True
        joining = np.array([word in decoding.JOINING for word in parse.words[here]])
        classes = decoding.name_classes(out["name"], breaks, joining)
        opens = breaks | ((out["opens"][:, 0] > 0) & ~decoding.inside_names(classes))
        sentences = opens.cumsum()
        heads = decoding.tree(decoding.head_scores(out, sentences), opens)
        relations = out["relation"] + out["relation below"][heads]
        relations[:, self._relations.index("ROOT")] = np.where(heads == np.arange(len(heads)), np.inf, -np.inf)
        tags = [self._tags[n] for n in out["tag"].argmax(1).tolist()]

        parse.entities += [(here.start + start, here.start + end, kind) for start, end, kind in decoding.names(classes)]
        parse.sentences.extend((sentences + (parse.sentences[-1] if here.start else -1)).tolist())
        parse.heads.extend((heads + here.start).tolist())
        parse.deps += [self._relations[n] for n in relations.argmax(1).tolist()]
        parse.pos += [pos for pos, _ in tags]
        parse.tags += [tag for _, tag in tags]
        parse.pointers.firsts[here] = decoding.edge_chances(out, "first", sentences)
        parse.pointers.lasts[here] = decoding.edge_chances(out, "last", sentences)
        parse.pointers.keep_links(out, here)
