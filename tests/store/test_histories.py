"""Any history of runs, removals and decisions. No decision in force is contradicted, and undo restores what was."""

import sqlite3
from contextlib import suppress
from itertools import combinations

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from hypothesis.stateful import run_state_machine_as_test as run_machine

import samewho
from samewho.core import InputError

TEXTS = [
    "Marisol Halloran leads Pellam Foods. She raised prices.",
    "Pellam Foods said that Marisol Halloran would stay until the summer.",
    "A bakery was opened by Marisol Halloran and Ravi Menzies last week.",
    "Ravi Menzies resigned on Monday. He thanked Ilse Varnhagen.",
    "Ilse Varnhagen studies glaciers, and her book is about polar ice.",
]
EDIT = "Late news. "
any_of = st.integers(0, 59)


class Killed(BaseException):
    pass


class Connection(sqlite3.Connection):
    """Dies at a chosen statement as a killed process would: its open transaction is dropped, and nothing more runs."""

    statements_left = None

    def execute(self, *arguments):
        if self.statements_left is not None:
            self.statements_left -= 1
            if self.statements_left < 0:
                self.rollback()
                raise Killed
        return super().execute(*arguments)


def pick(items, n):
    return items[n % len(items)]


class History(RuleBasedStateMachine):
    """A mention is known by its text's number and its span before any edit, whatever id its row has."""

    def __init__(self, folder, state, check):
        super().__init__()
        self.table, self.store, self.state, self.check = folder / "t.jsonl", folder / "s.db", state, check
        self.corpus, self.rows, self.edited = samewho.resolve([], self.store), [], set()
        # For each decision in force: itself, and its claims on where mentions are.
        self.decided = []
        # The state before each decision, back to the last run or removal.
        self.earlier = []

    def teardown(self):
        self.corpus.close()

    def mentions(self):
        found = {}
        for d in self.corpus.documents:
            shift = len(EDIT) * d.text.startswith(EDIT)
            found |= {(TEXTS.index(d.text[shift:]), m.start - shift, m.end - shift): m for m in d.mentions}
        return {key: mention for key, mention in found.items() if key[1] >= 0}

    def keys(self, entity):
        return {key for key, mention in self.mentions().items() if mention.entity == entity.id}

    def run(self, **options):
        self.table.write_text("".join(f'{{"text": "{EDIT * (n in self.edited)}{TEXTS[n]}"}}\n' for n in self.rows))
        self.earlier.clear()
        assert self.corpus.add(self.table if self.rows else [], jobs=1, lang="en", **options).skipped == []

    def decide(self, make, *claims):
        before = self.state(self.corpus)
        try:
            make()
        except InputError:
            assert self.state(self.corpus) == before
            return
        self.earlier.append(before)
        self.decided.append((self.corpus.decisions[-1], claims))

    @initialize(rows=st.permutations(range(len(TEXTS))))
    def begin(self, rows):
        self.rows = rows[1:]
        self.run()

    @rule(text=st.integers(0, len(TEXTS) - 1), death=st.none() | st.integers(0, 200))
    def add_or_edit_and_perhaps_kill_the_run(self, text, death):
        if text in self.rows:
            self.edited ^= {text}
        else:
            self.rows.insert(0, text)
        self.corpus._store.connection.statements_left = death
        with suppress(Killed):
            self.run()
        self.corpus.close()
        self.corpus = samewho.open(self.store)
        self.run()

    @rule(random=st.randoms())
    def reorder(self, random):
        before = self.state(self.corpus)
        random.shuffle(self.rows)
        self.run()
        assert self.state(self.corpus) == before

    @rule(options=st.sampled_from([{"recluster": True}, {"lean": 8}, {"lean": -8}, {"theta": 0.9}, {"theta": 0.8}]))
    def recluster_or_analyse_again(self, options):
        self.run(**options)

    @precondition(lambda self: len(self.rows) > 2)
    @rule(n=any_of)
    def remove(self, n):
        text = self.rows.pop(n % len(self.rows))
        self.corpus.remove(d for d in self.corpus.documents if d.text.endswith(TEXTS[text]))
        self.earlier.clear()
        for _, claims in self.decided:
            for _, *sides in claims:
                for side in sides:
                    side -= {key for key in side if key[0] == text}

    @precondition(lambda self: self.corpus.entities)
    @rule(kind=st.sampled_from(["merge", "merge", "split", "split", "rename", "retype", "reject"]), a=any_of, b=any_of)
    def correct_an_entity(self, kind, a, b):
        corpus = self.corpus
        one, other = pick(corpus.entities, a), pick(corpus.entities, b)
        own = self.keys(one)
        if kind == "merge":
            self.decide(lambda: corpus.merge(one, other), ("together", own | self.keys(other)))
        elif kind == "split" and own:
            key = pick(sorted(own), b)
            left = {each for each in own if each[0] == key[0]}
            claims = ("apart", own - left, left), ("together", own - left), ("together", set(left))
            self.decide(lambda: corpus.split(one, self.mentions()[key].document), *claims)
        elif kind == "rename":
            self.decide(lambda: corpus.rename(one, f"Name {b}"), ("name", own))
        elif kind == "retype":
            self.decide(lambda: corpus.retype(one, pick(["PER", "ORG", "LOC"], b)), ("type", own))
        else:
            self.decide(lambda: corpus.reject(one), ("nobody", own))

    @rule(n=any_of, to=st.sampled_from(["new", "nobody"]) | any_of, how=st.sampled_from(["mention", "chain", "mark"]))
    def assign(self, n, to, how):
        corpus, mentions = self.corpus, self.mentions()
        key, mention = pick(list(mentions.items()), n)
        place, moved = mention, {key}
        if how == "chain":
            moved = {k for k, m in mentions.items() if (m.document, m.chain) == (mention.document, mention.chain)}
        elif how == "mark":
            # The last two letters of the text, which no model takes for a mention.
            start, shift = len(TEXTS[key[0]]) - 3, mention.start - key[1]
            place, moved = f"{mention.document}:{start + shift}-{start + shift + 2}", {(key[0], start, start + 2)}
        if isinstance(to, str):
            strangers = set(mentions) - moved
            claims = [("nobody", moved)] if to == "nobody" else [("together", moved), ("apart", set(moved), strangers)]
            self.decide(lambda: corpus.assign(place, chain=how == "chain", **{to: True}), *claims)
        elif corpus.entities:
            target = pick(corpus.entities, to)
            claim = "beside", moved, self.keys(target) - moved
            self.decide(lambda: corpus.assign(place, target, chain=how == "chain"), claim)

    @precondition(lambda self: self.decided)
    @rule()
    def undo(self):
        assert self.corpus.undo().number == self.decided.pop()[0].number
        if self.earlier:
            assert self.state(self.corpus) == self.earlier.pop()

    @invariant()
    def each_text_is_one_document_and_the_counts_agree(self):
        assert len(self.corpus.documents) == len(self.rows)
        self.check(self.corpus)
        for d in self.corpus.documents:
            assert len({(m.chain, m.entity) for m in d.mentions}) == len({m.chain for m in d.mentions})

    @invariant()
    def no_decision_is_contradicted(self):
        """The later of two decisions holds, so each is tested on the mentions that it was the last to move."""
        entity = {key: mention.entity for key, mention in self.mentions().items()}
        moved_later = set()
        for decision, claims in reversed(self.decided):
            for claim, *sides in claims:
                first, *others = ({entity[key] for key in side - moved_later} for side in sides)
                if claim == "together":
                    assert len(first) <= 1 and None not in first, decision
                elif claim == "apart":
                    assert all(a.isdisjoint(b) for a, b in combinations([first, *others], 2)), decision
                elif claim == "nobody":
                    assert first <= {None}, decision
                elif claim == "beside" and sides[1] and not sides[1] & moved_later:
                    assert first <= others[0], decision
                elif claim in ("name", "type") and first - {None} and decision == self.decided[-1][0]:
                    shown = {getattr(self.corpus.entity(id), claim) for id in first - {None}}
                    assert getattr(decision, claim) in shown, decision
            if decision.kind not in ("rename", "retype"):
                moved_later.update(*(sides[0] for _, *sides in claims))


@pytest.mark.slow
def test_any_history_keeps_every_decision(tmp_path_factory, state, check, monkeypatch):
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *a, **k: connect(*a, **k, factory=Connection))
    few = settings(max_examples=settings().max_examples // 8 + 1, stateful_step_count=20)
    run_machine(lambda: History(tmp_path_factory.mktemp("history"), state, check), settings=few)
