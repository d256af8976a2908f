"""Reads a user's labelled files for training."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from samewho.core import InputError, Lang
from samewho.core.labelled import Labelled, LabelledMention
from samewho.language.identify import identify
from samewho.lexicon import LEXICONS
from samewho.read.labelled import read_labelled

# A few short documents of any corpus look foreign. More than this share is a mixture.
FOREIGN_SHARE = 0.1

log = logging.getLogger("samewho")


def read_corpus(paths: Sequence[Path]) -> list[Labelled]:
    """Each document once: OntoNotes comes with a gold and an automatic file for each."""
    documents: dict[tuple[str, str], Labelled] = {}
    count = 0
    for document in (document for path in paths for document in read_labelled(path)):
        documents.setdefault((document.id, document.text), document)
        count += 1
    if count > len(documents):
        log.warning("%d documents are given twice, and are used once", count - len(documents))
    chains = Counter((key, mention.chain) for key, document in documents.items() for mention in document.mentions)
    if max(chains.values(), default=0) < 2:
        raise InputError(
            f"{', '.join(map(str, paths[:3]))}: no chain has two mentions; give files labelled with coreference"
        )
    labelled = [document for document in documents.values() if document.mentions]
    if len(labelled) < len(documents):
        log.warning("%d documents have no labelled mention, and are left out", len(documents) - len(labelled))
    # Documents are dealt into folds by id, and files without a header may share one.
    return [replace(document, id=f"{n} {document.id}") for n, document in enumerate(labelled)]


def language_of(documents: Sequence[Labelled]) -> Lang:
    votes = Counter(identify(document.text) for document in documents)
    lang, count = votes.most_common(1)[0]
    if count < (1 - FOREIGN_SHARE) * len(documents):
        shares = " and ".join(f"{n:,} in {lang}" for lang, n in votes.most_common())
        raise InputError(f"the documents seem to be {shares}; train one language at a time, or name it with --lang")
    return lang


def referring(document: Labelled, lang: Lang) -> Labelled:
    """Without the predicates, appositives, relative pronouns and clauses that many CorefUD corpora put in chains.

    They are told by AnCora's attributes, and by the tree. A CoNLL-2012 document has neither, and stays whole.
    """
    words, relatives = document.words, LEXICONS[lang].relatives
    by_head = {(mention.head_word, mention.chain) for mention in document.mentions}
    with_copula = {word.parent for word in words if word.relation == "cop"}
    subjects = {word.parent: n for n, word in enumerate(words) if word.relation.startswith("nsubj")}

    def refers(mention: LabelledMention) -> bool:
        link = mention.attributes.get("link") or mention.attributes.get("CorefType", "")
        if link.startswith(("pred", "dx")) or mention.attributes.get("cat") in ("rel", "clause", "verb", "other"):
            return False
        if mention.head_word is None or mention.zero or "cat" in mention.attributes:
            return True
        head = words[mention.head_word]
        relative = head.tag == "PRON" and document.text[mention.start : mention.end].lower() in relatives
        appositive = head.relation == "appos" and (head.parent, mention.chain) in by_head
        predicate = mention.head_word in with_copula and (subjects.get(mention.head_word, -1), mention.chain) in by_head
        # A Spanish verb alone stands for the pronoun at its end.
        clause = head.tag == "VERB" and len(mention.words) > 1
        return not (relative or appositive or predicate or clause)

    return replace(document, mentions=tuple(filter(refers, document.mentions)))
