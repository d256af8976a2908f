"""The summaries of a document that OCR has read, in whole or in part."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from samewho.core import Document, Lang
from samewho.core.summary import Chain, Summary
from samewho.entities.summaries import summarise
from samewho.lexicon.name_words import fold
from samewho.names.misreadings import WORD, may_be_misread, outline


def ocr_pages(document: Document) -> set[int]:
    """A record of the user's may have anything under that key."""
    pages = document.metadata.get("ocr_pages")
    return {page for page in pages if isinstance(page, int)} if isinstance(pages, list) else set()


def summarise_scanned(document: Document, lang: Lang, chains: Sequence[Chain]) -> list[Summary]:
    """Within a document, a misread word of a name counts as the word that it is a slip for."""
    pages = ocr_pages(document)
    right = _right_words(chains)
    mended = [_mended(chain, right) if document.page_at(chain.start) in pages else chain for chain in chains]
    return [replace(s, by_ocr=document.page_at(s.start) in pages) for s in summarise(document.id, lang, mended)]


def _right_words(chains: Sequence[Chain]) -> dict[str, str]:
    """For each outline, the word that is listed, or else that has no digit, or else the commonest."""
    uses: Counter[str] = Counter()
    for chain in chains:
        for name, count in chain.names.items():
            uses.update(dict.fromkeys(WORD.findall(name), count))
    right: dict[str, str] = {}
    for word in sorted(uses, key=lambda word: (may_be_misread(word), not word.isalpha(), -uses[word])):
        right.setdefault(outline(word), word)
    return right


def _mended(chain: Chain, right: dict[str, str]) -> Chain:
    def mend(found: re.Match[str]) -> str:
        word, twin = found[0], right[outline(found[0])]
        return twin if fold(twin) != fold(word) and may_be_misread(word) else word

    names: Counter[str] = Counter()
    for name, count in chain.names.items():
        names[WORD.sub(mend, name)] += count
    return replace(chain, names=dict(names))
