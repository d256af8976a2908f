"""Chooses what reads a language: our encoder, unless the user names a spaCy pipeline."""

from functools import cache
from typing import Protocol

from samewho.core import Lang
from samewho.language.encoder import Encoder
from samewho.language.parse import Parse
from samewho.language.spacy_pipeline import SpacyPipeline, named_pipeline


class Parser(Protocol):
    # Of the weights, to which a parse's vectors belong.
    name: str

    def parse(self, text: str) -> Parse:
        """The result does not depend on any text that was parsed before."""


def parser(lang: Lang) -> Parser:
    return load_parser(lang, named_pipeline(lang))


@cache
def load_parser(lang: Lang, pipeline: str | None) -> Parser:
    return SpacyPipeline(lang, pipeline) if pipeline else Encoder(lang)
