"""A store of invented news that has been read but not clustered, and whose entities are known.

Entities are as popular as Zipf's law says. People are named by the real shares of given names and surnames, so that
namesakes arise as they do in life. A document has the words of the language, of its topic and of each entity in it.
"""

import random
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np

from samewho.core import Analysis, Document, Settings
from samewho.core.batches import batched
from samewho.core.summary import Context, Summary
from samewho.lexicon.name_frequencies import shares
from samewho.names import normal_form
from samewho.pipeline.progress import Progress
from samewho.pipeline.stored_settings import adopt
from samewho.store import Store
from samewho.store.packing import pack_analysis

# As in the CROCS paper's largest corpus: 1.57 million chains in 220,000 articles.
CHAINS_A_DOCUMENT = 1_570_000 / 220_000
SENTENCES, TERMS = 18, 11
VOCABULARY = 200_000
# The share of a person's documents that give the surname alone, and of those that add a middle initial.
SURNAME_ONLY, INITIAL = 0.05, 0.05
ROLES = "minister singer striker banker judge novelist chemist general bishop coach director lawyer".split()
KINDS = "Holdings Bank University Group Council Foundation Airlines Motors".split()


class Known(NamedTuple):
    name: str
    type: str
    topic: int
    role: str
    words: list[str]


def word(number: int) -> str:
    """A different one for each number."""
    syllables = []
    number += 80 * 80
    while number:
        number, n = divmod(number, 80)
        syllables.append("bcdfghklmnprstvz"[n // 5] + "aeiou"[n % 5])
    return "".join(syllables)


def zipf(count: int) -> list[float]:
    return list(accumulate(1 / rank for rank in range(1, count + 1)))


class World:
    def __init__(self, chains: int, one_name: bool) -> None:
        self.chance = chance = random.Random(0)
        self.vocabulary = [word(n) for n in range(VOCABULARY)]
        self.common, self.popular = np.array(zipf(VOCABULARY)), zipf(chains // 5)
        topics = max(chains // 800, 20)
        rare = self.vocabulary[2000:]
        self.topic_words = [chance.sample(rare, 60) for _ in range(topics)]
        given, surnames = (
            chance.choices(list(table), list(table.values()), k=len(self.popular))
            for table in (shares("male") | shares("female"), shares("surname"))
        )
        self.entities, self.by_topic = [], [[] for _ in range(topics)]
        for n, names in enumerate(zip(given, surnames, strict=True)):
            type, coined = chance.choices(("PER", "ORG", "LOC"), (5, 3, 2))[0], word(chance.randrange(80**4)).title()
            name = {"PER": " ".join(names).title(), "ORG": f"{coined} {chance.choice(KINDS)}", "LOC": coined}[type]
            name, type = ("John Smith", "PER") if one_name else (name, type)
            words = chance.sample(rare, 8)
            self.entities.append(Known(name, type, n % topics, chance.choice(ROLES), words))
            self.by_topic[n % topics].append(n)
        self.within_topic = zipf(len(self.by_topic[-1]))
        self.numbers = np.random.default_rng(0)

    def named(self, size: int) -> list[int]:
        """The first sets the topic, from which about half of the others come."""
        chosen = self.chance.choices(range(len(self.entities)), cum_weights=self.popular)
        topic = self.by_topic[self.entities[chosen[0]].topic][: len(self.within_topic)]
        while len(chosen) < size:
            local = self.chance.random() < 0.5
            pool, weights = (topic, self.within_topic) if local else (range(len(self.entities)), self.popular)
            chosen = list(dict.fromkeys(chosen + self.chance.choices(pool, cum_weights=weights)))
        return chosen

    def document(self, id: str, named: list[int]) -> Analysis:
        chance, topic = self.chance, self.topic_words[self.entities[named[0]].topic]
        drawn = self.common.searchsorted(self.numbers.random((SENTENCES, TERMS - 2)) * self.common[-1]).tolist()
        sentences = [[self.vocabulary[n] for n in row] + chance.choices(topic, k=2) for row in drawn]
        summaries = []
        for place, entity in enumerate(self.entities[n] for n in named):
            name, roll, personal = entity.name, chance.random(), entity.type == "PER"
            if personal and roll < SURNAME_ONLY:
                name = name.split()[-1]
            elif personal and roll < SURNAME_ONLY + INITIAL:
                name = name.replace(" ", f" {entity.words[0][0].upper()}. ", 1)
            at = sorted(chance.sample(range(SENTENCES), chance.randint(1, 3)))
            for n in at:
                sentences[n] += [*name.lower().split(), chance.choice(entity.words)]
            described = (entity.role,) if personal and chance.random() < 0.5 else ()
            facts = {"name": name, "names": {name: len(at)}, "type": entity.type, "descriptions": described}
            summaries.append(
                Summary(document=id, start=place, lang="en", chains=(place,), sentences=tuple(at), **facts)
            )
        return Analysis(Document(id=id, text="", lang="en", source="invented"), Context(sentences, summaries))


def build(path: Path, chains: int, *, one_name: bool = False) -> list[int]:
    """Returns the entity of each summary, in the store's order. With `one_name`, each document has one John Smith."""
    world, answers = World(chains, one_name), []

    def documents() -> Iterator[Analysis]:
        for n in range(chains if one_name else round(chains / CHAINS_A_DOCUMENT)):
            named = world.named(1 if one_name else round((n + 1) * CHAINS_A_DOCUMENT) - len(answers))
            answers.extend(named)
            yield world.document(f"{n:07}", named)

    store = Store(path, create=True)
    adopt(store, Settings(), Progress())
    for batch in batched(documents(), lambda _: 1, 2000):
        packed = (pack_analysis(analysis, normal_form) for analysis in batch)
        store.versions.put([(analysis, analysis.document.id.encode()) for analysis in packed])
    store.close()
    return answers
