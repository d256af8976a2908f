import pytest

import samewho

STORIES = [
    {
        "id": "loan",
        "date": "2021-03-05",
        "text": "Ilse Varnhagen runs the Corvane Institute.\n\nShe met Osric Pellingham in Écija about a bad loan.",
    },
    {
        "id": "board",
        "date": "2022-11-20",
        "text": "Osric Pellingham resigned from Quillmere Holdings today.\n\nThe loan was not bad, auditors found.",
    },
    {"id": "undated", "text": "Tobias Wrexham chairs Quillmere Holdings, and has announced his resignation."},
    {"id": "alone", "text": "Jenny Halloran wrote a novel about a lighthouse."},
]


@pytest.fixture(scope="session")
def asked_store(tmp_path_factory):
    path = tmp_path_factory.mktemp("asked") / "asked.db"
    samewho.resolve(STORIES, path, lang="en", lean=5).close()
    return path


@pytest.fixture(scope="session")
def asked(asked_store):
    """Tests only read it."""
    with samewho.open(asked_store) as corpus:
        yield corpus


@pytest.fixture
def own(asked_store, tmp_path):
    (tmp_path / "own.db").write_bytes(asked_store.read_bytes())
    with samewho.open(tmp_path / "own.db") as corpus:
        yield corpus
