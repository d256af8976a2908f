"""Registers `nlp.add_pipe("samewho")`. spaCy imports this module in every program, so it loads nothing else."""

from typing import TYPE_CHECKING

from spacy.language import Language

if TYPE_CHECKING:
    from samewho.component.pipe import SamewhoPipe


@Language.factory(
    "samewho",
    default_config={"span_cluster_prefix": "coref_clusters", "model": None, "quoted": False, "reuse_parse": False},
    assigns=["doc.spans", "doc._.resolved_text"],
)
def make_pipe(
    nlp: Language, name: str, span_cluster_prefix: str, model: str | None, quoted: bool, reuse_parse: bool
) -> "SamewhoPipe":
    from samewho.component.pipe import SamewhoPipe

    return SamewhoPipe(nlp, prefix=span_cluster_prefix, model=model, quoted=quoted, reuse_parse=reuse_parse)
