import shutil

import pytest

import samewho


@pytest.fixture(scope="session")
def state():
    """All that a user can see of a corpus, but the times of decisions."""

    def of(corpus):
        entities = {e.id: (e.name, e.type, e.aliases, e.document_count, e.mention_count) for e in corpus.entities}
        mentions = {d.id: (d.text, [(m.start, m.end, m.entity) for m in d.mentions]) for d in corpus.documents}
        return entities, mentions

    return of


@pytest.fixture(scope="session")
def check():
    """The entities and the mentions tell one story."""

    def consistent(corpus):
        found = {}
        for document in corpus.documents:
            for m in document.mentions:
                assert m.kind != "name" or m.entity or m.decision
                found.setdefault(m.entity, []).append(document.id)
        found.pop(None, None)
        counted = {id: (len(set(documents)), len(documents)) for id, documents in found.items()}
        assert {e.id: (e.document_count, e.mention_count) for e in corpus.entities} == counted

    return consistent


@pytest.fixture(scope="session")
def news():
    texts = {
        "y1": "Marisol Halloran leads Pellam Foods.",
        "y2": "Marisol Halloran, who leads Pellam Foods, raised prices.",
        "y3": "Pellam Foods said that Marisol Halloran would stay.",
        "j1": "Jenny Halloran opened a bakery.",
        "v1": "Ilse Varnhagen runs the Corvane Institute. She studies glaciers.",
        "v2": "Ilse Varnhagen of the Corvane Institute spoke about glaciers.",
    }
    return [{"id": id, "text": text} for id, text in texts.items()]


@pytest.fixture(scope="session")
def news_store(news, tmp_path_factory):
    path = tmp_path_factory.mktemp("news") / "news.db"
    samewho.resolve(news, path).close()
    return path


@pytest.fixture
def store(news_store, tmp_path):
    return shutil.copy(news_store, tmp_path / "s.db")


@pytest.fixture
def corpus(store):
    with samewho.open(store) as opened:
        yield opened
