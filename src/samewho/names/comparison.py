"""The default matcher."""

from samewho.names import replicancia
from samewho.names.result import DIFFERENT, Match


def compare(a: str, b: str, type: str | None = None, lang: str | None = None) -> Match:
    rule = replicancia.rule(a, b)
    if rule is None:
        return DIFFERENT
    if rule == "canonical":
        return Match(True, 1.0, rule, "equal")
    return Match(True, 0.7, rule, "short" if len(a) < len(b) else "long")
