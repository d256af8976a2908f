"""How surely a mention is the one whom its chain names."""

from collections.abc import Sequence

from samewho.core.text import Mention, Span


def chances_of_name(mentions: Sequence[Mention]) -> dict[Span, float]:
    """For each mention, the product of the chances of the links on its way to a name of its chain.

    A mention that a person placed is sure, and so is a link whose chance was not kept.
    """
    links: dict[Span, list[tuple[Span, float]]] = {(m.start, m.end): [] for m in mentions}
    for m in mentions:
        if m.antecedent in links and m.antecedent is not None:
            chance = 1.0 if m.chance is None else m.chance
            links[m.start, m.end].append((m.antecedent, chance))
            links[m.antecedent].append(((m.start, m.end), chance))
    linked_chains = {m.chain for m in mentions if m.antecedent}
    chances = {(m.start, m.end): 1.0 for m in mentions if m.name_span or m.chain not in linked_chains}
    reached = list(chances)
    for span in reached:
        for other, chance in links[span]:
            if chances[span] * chance > chances.get(other, 0.0):
                chances[other] = chances[span] * chance
                reached.append(other)
    return {span: chances.get(span, 0.0) for span in links}
