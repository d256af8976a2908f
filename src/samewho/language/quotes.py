"""Quoted speech, and who speaks it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, takewhile

from samewho.language.candidates import Candidate, clause
from samewho.language.parse import Parse
from samewho.language.quote_marks import Marked, marked_stretches

# How far from a quotation its verb of speech may stand, in tokens.
_REACH = 40
# The chance that each kind of evidence gives the right speaker. docs/quotations.md says how they were set.
BY_LABEL, BY_VERB, _BY_OTHER_VERB, _BY_SOURCE, _BY_NEARNESS = 0.99, 0.98, 0.9, 0.85, 0.8
# And the share of its chance that a quotation keeps where it takes its speaker from the one beside it.
_RUNNING, _FOLLOWING, _AFTER_REPORT, _ALTERNATING, _AFTER_ACTION = 0.99, 0.95, 0.9, 0.7, 0.7
# So few words in marks are a term, unless a verb of speech governs them.
_TERM, _TERMS_DEPTH = 2, 4
# A text is a dialogue if this share of its quotations are questions or exclamations.
_DIALOGUE = 0.25
# The relations by which a verb shares the subject of the word above it: "he left, saying", "quoted as saying".
_SHARING = frozenset({"conj", "xcomp", "advcl", "pcomp", "prep"})
_PASSIVE = frozenset({"sido", "fue", "fueron"})
_SOURCES = frozenset({"según", "according", "juicio", "palabras", "opinión"})


@dataclass(frozen=True, slots=True)
class Quote:
    """The tokens [start, end) that someone says, and with their marks. `speaker` is a candidate's position, or -1."""

    start: int
    end: int
    speaker: int = -1
    # That the speaker is right. It is above 0 wherever the text says that someone speaks, even if not who.
    chance: float = 0.0
    marked: tuple[int, int] | None = None


def find_quotes(parse: Parse, candidates: Sequence[Candidate]) -> list[Quote]:
    stretches = marked_stretches(parse)
    if not stretches:
        return []
    cues = _Cues(parse, candidates, stretches)
    quotes = [
        Quote(s.start, s.end, *cues.of(s), (s.start - s.opened, s.end + (s.closed and not s.dashed))) for s in stretches
    ]
    for n in reversed(range(len(quotes) - 1)):
        if _runs_on(stretches[n], stretches[n + 1]) and not quotes[n].chance:
            quotes[n] = _like(quotes[n], quotes[n + 1], _RUNNING)
    lively = sum(parse.words[each.end - 1] in ("?", "!") or each.dashed for each in stretches)
    is_dialogue = lively >= max(_DIALOGUE * len(stretches), 2)
    for n, quote in enumerate(quotes):
        if n and _runs_on(stretches[n - 1], stretches[n]) and not quote.chance:
            quotes[n] = _like(quote, quotes[n - 1], _RUNNING)
        elif not quote.chance and cues.stands_alone(stretches[n]):
            quotes[n] = _by_context(parse, cues, quote, quotes[max(n - 6, 0) : n], is_dialogue=is_dialogue)
    return quotes


def _runs_on(one: Marked, following: Marked) -> bool:
    return not one.closed and following.start - one.end <= 1


def _like(quote: Quote, other: Quote, share: float) -> Quote:
    return replace(quote, speaker=other.speaker, chance=other.chance * share)


def _by_context(parse: Parse, cues: "_Cues", quote: Quote, earlier: Sequence[Quote], *, is_dialogue: bool) -> Quote:
    """In news a bare quotation goes on with the last speaker. In a dialogue a new paragraph is the other's turn."""
    before = max(quote.start - 2, 0)
    sentence, paragraph = parse.sentences[before], parse.paragraphs[quote.start]
    last = earlier[-1] if earlier and parse.sentences[earlier[-1].end - 1] == sentence else None
    if not (before and sentence < parse.sentences[quote.start + (quote.end > quote.start + 1)]):
        return _like(quote, last, _FOLLOWING) if last else quote
    if parse.paragraphs[before] != paragraph and (is_dialogue or (last and parse.words[last.end - 1] == "?")):
        turns = [[q for q in earlier if parse.paragraphs[q.start] == paragraph - back] for back in (1, 2)]
        return _like(quote, turns[1][-1], _ALTERNATING) if all(turns) else quote
    if last and last.chance:
        return _like(quote, last, _FOLLOWING)
    speaker, reported = cues.subject_of_sentence(sentence)
    return replace(quote, speaker=speaker, chance=_AFTER_REPORT if reported else _AFTER_ACTION * (speaker >= 0))


class _Cues:
    """What the words outside the marks say of who speaks."""

    def __init__(self, parse: Parse, candidates: Sequence[Candidate], stretches: Sequence[Marked]) -> None:
        self._parse, self._candidates = parse, candidates
        self._heads = {c.head: n for n, c in enumerate(candidates) if not (c.nested or c.coordinated or c.enclitic)}
        self._lists = {c.head for c in candidates if c.coordinated}
        self._inside = {token for each in stretches for token in range(each.start, each.end)}

    def stands_alone(self, stretch: Marked) -> bool:
        """Whether it opens a sentence, as the words of a title or a nickname seldom do."""
        parse, mark = self._parse, stretch.start - stretch.opened
        opens = parse.opens_sentence(mark) or parse.words[mark - 1] in ("?", "!", "”", "»")
        ends = any(word in ".!?…" for word in parse.words[stretch.end - 1 : stretch.end + 2])
        return stretch.dashed or (opens and (ends or not stretch.closed))

    def of(self, stretch: Marked) -> tuple[int, float]:
        """The speaker and the chance, or no chance if nothing in its own sentences tells."""
        parse, (start, end) = self._parse, stretch[:2]
        before = self._outside(range(start - 1 - stretch.opened, max(start - _REACH, -1), -1), start)
        after = self._outside(range(end + 1, min(end + _REACH, len(parse))), end - 1) if stretch.closed else []
        near = sorted([*before, *after], key=lambda token: min(abs(token - start), abs(token - end)))
        speaking = [token for token in near if self._speaks(token)]
        if (verb := self._reporting_verb(stretch, before, after)) is not None:
            return self._subject(verb, inverted=True), BY_VERB if self._speaks(verb) else _BY_OTHER_VERB
        if (named := self._in_a_headline(before)) >= 0:
            return named, _BY_SOURCE
        governors = islice(self._above(parse.root(start, end)), None if end - start > _TERM else _TERMS_DEPTH)
        for verb in (token for token in governors if token in speaking):
            return self._subject(verb), BY_VERB
        for source in (token for token in near if parse.lower[token] in _SOURCES and token + 1 not in speaking):
            if (speaker := self._source(source)) >= 0:
                return speaker, _BY_SOURCE
        return (self._subject(speaking[0]), _BY_NEARNESS) if speaking and end - start > _TERM else (-1, 0.0)

    def subject_of_sentence(self, sentence: int) -> tuple[int, bool]:
        """That of its verb of speech, and True; or else the person who acts in it."""
        parse = self._parse
        root = parse.root(*parse.sentence_starts[sentence : sentence + 2])
        joined = [
            root,
            *(child for child in parse.children[root] if parse.deps[child] in ("conj", "parataxis", "advcl")),
        ]
        for verb in (token for token in joined if self._speaks(token)):
            return self._subject(verb), True
        actor = self._subject(root) if root not in self._inside else -1
        own = self._candidates[actor] if actor >= 0 else None
        human = own and ((own.name and own.name.type == "PER") or (own.pronoun and own.pronoun.human))
        return actor if human else -1, False

    def _outside(self, tokens: range, edge: int) -> list[int]:
        """The unquoted ones of these, as far as the sentence goes. A colon and a narrator's clause cross its end."""
        parse = self._parse
        if not tokens:
            return []
        first, sentence = tokens[0], parse.sentences[edge]
        forwards, same_line = tokens.step > 0, parse.paragraphs[first] == parse.paragraphs[edge]
        goes_on = forwards and same_line and (parse.words[first][0].islower() or parse.words[edge] == ",")
        if goes_on or (not forwards and parse.words[first] == ":"):
            sentence = parse.sentences[first]
        elif forwards and parse.words[edge] == "." and parse.words[first] != ",":
            return []
        return [t for t in takewhile(lambda t: parse.sentences[t] == sentence, tokens) if t not in self._inside]

    def _speaks(self, token: int) -> bool:
        parse = self._parse
        is_a_noun = parse.pos[token] in ("NOUN", "PROPN") and parse.lower[token - 1] in parse.lexicon.determiners
        known = parse.lower[token] in parse.lexicon.speech_verbs and token not in self._inside
        return known and not is_a_noun and (parse.pos[token] == "VERB" or parse.words[token - 1] in ',"”»—-')

    def _reporting_verb(self, stretch: Marked, before: Sequence[int], after: Sequence[int]) -> int | None:
        """The verb of a clause that is set off from the quotation: "…," she said. Or, She said: "…"."""
        parse = self._parse
        set_off = stretch.dashed or "," in parse.words[stretch.end - 1 : stretch.end + 2]
        if after and (set_off or parse.words[stretch.end - 1] in ("?", "!")):
            verbs = [t for t in after if self._speaks(t) or (parse.pos[t] == "VERB" and self._is_main(t))]
            whole = not before or all(parse.pos[t] in ("PUNCT", "CCONJ", "ADV") for t in before)
            joined = any(parse.pos[t] in ("CCONJ", "SCONJ") for t in after[:2]) or parse.lower[after[-1]] == ":"
            if verbs and (whole or not joined) and (whole or (self._speaks(verbs[0]) and self._is_main(verbs[0]))):
                return verbs[0]
        if len(before) > 1 and parse.words[before[0]] == "," and self._speaks(before[1]):
            return before[1]
        if before and parse.words[before[0]] == ":":
            verbs = [t for t in before if self._speaks(t)] or [t for t in before if parse.heads[t] == t]
            return next((verb for verb in verbs if parse.pos[verb] == "VERB" or self._speaks(verb)), None)
        return None

    def _in_a_headline(self, before: Sequence[int]) -> int:
        """The person who opens a line such as: Ana Ruiz on the budget: "It is a disgrace"."""
        parse = self._parse
        if not before or parse.words[before[0]] != ":" or any(parse.pos[t] == "VERB" for t in before):
            return -1
        named = (self._heads[t] for t in reversed(before) if t in self._heads)
        return next((n for n in islice(named, 1) if (name := self._candidates[n].name) and name.type == "PER"), -1)

    def _is_main(self, verb: int) -> bool:
        parse = self._parse
        return parse.deps[verb] in ("ROOT", "parataxis") or parse.heads[verb] in self._inside

    def _above(self, token: int) -> Iterator[int]:
        while self._parse.heads[token] != token:
            yield (token := self._parse.heads[token])

    def _source(self, token: int) -> int:
        """Who follows "according to" or "a juicio de"."""
        parse = self._parse
        following = (self._heads[t] for t in range(token + 8, token, -1) if t in self._heads)
        starts = {self._candidates[n].start: n for n in following}
        linked = parse.lower[token] == "según" or parse.lower[token + 1 : token + 2] in (["to"], ["de"], ["del"])
        return next((starts[start] for start in (token + 1, token + 2) if linked and start in starts), -1)

    def _subject(self, verb: int, *, inverted: bool = False) -> int:
        parse, dropped = self._parse, -1
        for token in (verb, *self._above(verb)):
            children = [child for child in parse.children[token] if child not in self._inside]
            by_relation = {parse.deps[child]: child for child in reversed(children)}
            if token == verb and ("nsubjpass" in by_relation or any(parse.lower[c] in _PASSIVE for c in children)):
                agents = parse.children[by_relation["agent"]] if "agent" in by_relation else []
                return self._heads.get(agents[0], -1) if agents else -1
            # The parser may take "said Smith" for a verb and its object.
            following = [c for c in children if inverted and c > token and parse.deps[c] in ("dobj", "obj")]
            bare = [c for c in following if not any(parse.deps[below] == "case" for below in parse.children[c])]
            subjects = [c for c in children if parse.deps[c] in ("nsubj", "nsubjpass")]
            for subject in subjects or (bare if token == verb and parse.words[verb - 1] in ',"”»—-' else []):
                if parse.lower[subject] in (*parse.lexicon.relatives, "that"):
                    subject = parse.heads[token]
                return -1 if subject in self._lists or subject in self._inside else self._heads.get(subject, -1)
            if dropped < 0:
                verbs = (t for t in (token, *children) if t in self._heads and clause(parse, t) == token)
                dropped = next((self._heads[t] for t in verbs if self._candidates[self._heads[t]].kind == "zero"), -1)
            shares = parse.deps[token] in _SHARING and (dropped < 0 or parse.deps[token] == "conj")
            if not shares or parse.heads[token] in self._inside:
                break
        return dropped
