"""Turns an English tree, which has spaCy's scheme, into Universal Dependencies. Any other tree stays as it is."""

from collections import defaultdict
from collections.abc import Sequence

_RELATIONS = {
    **{"dobj": "obj", "dative": "iobj", "nsubjpass": "nsubj:pass", "csubjpass": "csubj:pass", "auxpass": "aux:pass"},
    **{"poss": "nmod:poss", "relcl": "acl:relcl", "prt": "compound:prt", "npadvmod": "obl:unmarked", "neg": "advmod"},
    **{"quantmod": "advmod", "predet": "det:predet", "preconj": "cc:preconj", "intj": "discourse", "meta": "dep"},
    **{"agent": "obl:agent", "prep": "obl", "pobj": "obl", "pcomp": "advcl", "": "dep"},
    **dict.fromkeys(("attr", "acomp", "oprd"), "xcomp"),
}
_BE = frozenset("be am is are was were been being 'm 's 're".split())
_NOMINAL = frozenset({"NOUN", "PROPN", "PRON", "NUM"})


def universal(
    words: Sequence[str], heads: Sequence[int], relations: Sequence[str], pos: Sequence[str]
) -> tuple[list[int], list[str], list[str]]:
    """The heads, relations and tags. A root is its own head. Content words rise over their prepositions and copulas."""
    heads, relations = list(heads), list(relations)
    below: dict[int, list[int]] = defaultdict(list)
    for token, head in enumerate(heads):
        below[head] += [token] * (token != head)

    def attach(token: int, head: int) -> None:
        if heads[token] != token:
            below[heads[token]].remove(token)
        heads[token] = head
        below[head] += [token] * (token != head)

    def raise_over_head(token: int, lowered: str) -> None:
        head = heads[token]
        attach(token, token if heads[head] == head else heads[head])
        for other in (*below[head], head):
            attach(other, token)
        relations[token], relations[head] = relations[head], lowered

    for token in reversed(range(len(heads))):
        relation, head = relations[token], heads[token]
        if token == head:
            continue
        if relation in ("pobj", "pcomp"):
            if relations[head] == "prep":
                on_a_noun = pos[heads[head]] in _NOMINAL
                relations[head] = (("obl", "nmod"), ("advcl", "acl"))[relation == "pcomp"][on_a_noun]
            relations[head] = "obl" if relations[head] == "dative" else relations[head]
            raise_over_head(token, "case" if relation == "pobj" else "mark")
        elif relation in ("attr", "acomp") and words[head].lower() in _BE:
            raise_over_head(token, "cop")
    for token, head in enumerate(heads):
        if relations[token] == "cc" and token > head:
            attach(
                token, min((each for each in below[head] if each > token and relations[each] == "conj"), default=head)
            )
    for token, head in enumerate(heads):
        if relations[token] == relations[head] == "conj" and head < token:
            attach(token, heads[head])
    helpers = (relation in ("aux", "auxpass", "cop") for relation in relations)
    tags = ["AUX" if helps and tag == "VERB" else tag for tag, helps in zip(pos, helpers, strict=True)]
    return heads, [_RELATIONS.get(relation, relation) for relation in relations], tags
