"""A long document is worked through in parts, and gives up what it no longer needs. Neither changes its chains."""

import pytest

from samewho.chains.resolver import resolve_chains
from samewho.language.parser import parser
from samewho.pipeline.analysis import shipped_model


@pytest.mark.parametrize("lang", ["en", "es"])
def test_the_size_of_the_parts_changes_no_mention(lang, stories, monkeypatch):
    parse = parser(lang).parse("\n\n".join(path.read_text("utf-8") for path in sorted(stories.glob("*.txt"))))

    def mentions(**options):
        found = resolve_chains(parse, shipped_model(lang), **options).mentions
        return [(m.start, m.end, m.chain, m.antecedent) for m in found]

    whole = mentions()
    for size in ("antecedents.BLOCK", "network._AT_A_TIME", "spans._AT_A_TIME", "resolver.LONG_DOCUMENT"):
        monkeypatch.setattr(f"samewho.chains.{size}", 17)
    assert mentions(once=True) == whole
    assert len(whole) > 100
