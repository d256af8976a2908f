"""All the work on one document: parse, chains, summaries, and look-ups in knowledge bases."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path

from samewho.chains.models import ChainModel
from samewho.chains.resolver import Resolved, resolve_chains
from samewho.core import Analysis, Document, Lang, Mention, ModelError, Settings, Span
from samewho.core.given_names import given_names
from samewho.core.memory import LONG_DOCUMENT, release_memory
from samewho.core.summary import Context, Link, Summary
from samewho.entities.scanned import ocr_pages, summarise_scanned
from samewho.entities.summaries import summarise, with_countries, with_labels
from samewho.knowledge import THETA, Knowledge, open_knowledge
from samewho.language.given_names import lay_names
from samewho.language.identify import identify
from samewho.language.parse import Parse
from samewho.language.parser import parser
from samewho.papers.crocs.groups import nameless_groups
from samewho.papers.skipcor import SkipCor

_LEAST_GUESS = 0.05


@cache
def shipped_model(lang: Lang) -> ChainModel:
    with (files("samewho.chains") / "data" / f"{lang}.npz").open("rb") as stream:
        return ChainModel.load(stream, f"the model for {lang}")


def load_models(paths: Sequence[str]) -> dict[Lang, ChainModel]:
    models: dict[Lang, ChainModel] = {}
    for path in paths:
        try:
            with Path(path).open("rb") as stream:
                model = ChainModel.load(stream, path)
        except OSError as error:
            raise ModelError(f"the model {path} cannot be read ({error.strerror}); check the path") from error
        if models.setdefault(model.lang, model) is not model:
            raise ModelError(f"{path} is a second model for {model.lang}; give one for each language")
    return models


def chains_of(
    parse: Parse,
    model: ChainModel,
    *,
    published: bool = False,
    given: Sequence[Mention] | None = None,
    once: bool = False,
) -> Resolved:
    """With `published`, or a model that was trained so, SkipCor links the mentions as in the paper."""
    link = SkipCor.of(model.skipcor).link if published or model.published else None
    return resolve_chains(parse, model, link=link, given=given, once=once)


def with_language(document: Document, settings: Settings) -> Document:
    return replace(document, lang=document.lang or settings.lang or identify(document.text))


class Analyser:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @cached_property
    def models(self) -> dict[Lang, ChainModel]:
        return load_models(self.settings.models)

    @cached_property
    def knowledge(self) -> Knowledge:
        return open_knowledge(self.settings.kb)

    def analyse(self, documents: Sequence[Document]) -> list[Analysis]:
        documents = [with_language(document, self.settings) for document in documents]
        analyses = [self._chains(document) for document in documents]
        contexts = self.enrich([analysis.context for analysis in analyses])
        return [replace(analysis, context=context) for analysis, context in zip(analyses, contexts, strict=True)]

    def enrich(self, contexts: Sequence[Context]) -> list[Context]:
        """Gives each summary its match in a knowledge base: as a link if the confidence reaches θ, or as a guess."""
        theta = THETA if self.settings.theta is None else self.settings.theta

        def matched(summary: Summary, link: Link | None) -> Summary:
            # The user has said that it is a drug or a ship, so it is not the town of that name.
            if summary.label and link and link.type not in (None, "MISC"):
                return summary
            if link and link.confidence >= theta:
                return replace(summary, link=link)
            if link and link.confidence >= _LEAST_GUESS and theta < 1:
                return replace(summary, guess=(link.id, link.confidence))
            return summary

        return [
            Context(context.sentences, with_countries(list(map(matched, context.summaries, links))))
            for context, links in zip(contexts, self.knowledge.link(contexts), strict=True)
        ]

    def _chains(self, document: Document) -> Analysis:
        # The parse is let go before the summaries are made.
        lang, terms, resolved, labels, nameless = self._read(document)
        if ocr_pages(document):
            summaries = summarise_scanned(document, lang, resolved.chains)
        else:
            summaries = summarise(document.id, lang, resolved.chains)
        if sum(map(len, terms)) > LONG_DOCUMENT:
            release_memory()
        summaries = with_labels(summaries, resolved.mentions, labels)
        if nameless:
            summaries = sorted([*summaries, *nameless], key=lambda summary: (summary.start, summary.name))
        document = replace(document, lang=lang, mentions=tuple(resolved.mentions))
        return Analysis(document, Context(terms, summaries), tuple(resolved.speech))

    def _read(self, document: Document) -> tuple[Lang, list[list[str]], Resolved, dict[Span, str], list[Summary]]:
        parse = parser(document.lang or "en").parse(document.text)
        names = given_names(document.metadata, document.text)
        labels = lay_names(parse, document.text, names) if names else {}
        labels |= {(m.start, m.end): m._label for m in document.mentions if m._label}
        resolved = chains_of(
            parse,
            self.models.get(parse.lang) or shipped_model(parse.lang),
            published=self.settings.chains == "skipcor",
            given=document.mentions if self.settings.given_mentions else None,
            once=True,
        )
        nameless = nameless_groups(document.id, parse, resolved.mentions) if self.settings.nameless else []
        return parse.lang, parse.terms, resolved, labels, list(nameless)
