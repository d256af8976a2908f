import pickle
import textwrap
from dataclasses import replace

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin

from recipes.spacy_pipelines import stock_pipeline
from samewho import SamewhoError
from samewho.component import pipe
from samewho.pipeline.analysis import shipped_model

TEXT = "Marisol Etchevarne sold her vineyard. Her brother thanked her."
RESOLVED = (
    "Marisol Etchevarne sold Marisol Etchevarne's vineyard. Marisol Etchevarne's brother thanked Marisol Etchevarne."
)
CLUSTERS = {"coref_clusters_1": ["Marisol Etchevarne", "her", "Her", "her"]}


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.load(stock_pipeline("en"), exclude=["lemmatizer", "senter"])
    nlp.add_pipe("samewho", config={"reuse_parse": True})
    return nlp


def blank(lang="en", **config):
    nlp = spacy.blank(lang)
    nlp.add_pipe("samewho", config=config)
    return nlp


def clusters(doc):
    return {key: [" ".join(span.text.split()) for span in group] for key, group in doc.spans.items()}


def test_the_pipelines_own_parse_gives_clusters_and_resolved_text(nlp, monkeypatch):
    monkeypatch.delattr(pipe, "parser")
    doc = nlp(TEXT)
    assert (clusters(doc), doc._.resolved_text) == (CLUSTERS, RESOLVED)
    assert [span.label_ for span in doc.spans["coref_clusters_1"]] == ["name", "pronoun", "pronoun", "pronoun"]


@pytest.mark.parametrize(
    "text", [" \n" + TEXT.replace(" ", "  ") + "\n", textwrap.fill(TEXT, 28).replace("\n", "\r\n")]
)
def test_white_space_and_hard_wraps_change_nothing(nlp, text):
    doc = nlp(text)
    assert (clusters(doc), doc._.resolved_text.split()) == (CLUSTERS, RESOLVED.split())


def test_no_mention_crosses_a_paragraphs_end(nlp):
    doc = nlp("Laura Whitcombe\n\nLaura Whitcombe runs a bank. She is rich.")
    assert clusters(doc) == {"coref_clusters_1": ["Laura Whitcombe", "Laura Whitcombe", "She"]}


@pytest.mark.parametrize("text", ["", " \n", "Thanks", "**"])
def test_next_to_nothing(nlp, text):
    doc = nlp(text)
    assert (clusters(doc), doc._.resolved_text) == ({}, text)


def test_results_survive_docbin_and_worker_processes(nlp):
    docs = list(nlp.pipe([TEXT, "", TEXT], n_process=2, batch_size=1))
    stored = DocBin(docs=docs, store_user_data=True).to_bytes()
    for found in (docs, DocBin(store_user_data=True).from_bytes(stored).get_docs(spacy.blank("en").vocab)):
        assert [(clusters(d), d._.resolved_text) for d in found] == [
            (CLUSTERS, RESOLVED),
            ({}, ""),
            (CLUSTERS, RESOLVED),
        ]


def test_a_pipeline_without_a_parser_gets_ours_and_can_be_sent_to_a_worker():
    doc = pickle.loads(pickle.dumps(blank()))(TEXT)
    assert (clusters(doc), doc._.resolved_text) == (CLUSTERS, RESOLVED)


def test_merged_tokens_are_parsed_again(nlp):
    doc = nlp(TEXT, disable=["samewho"])
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[3:5])
    assert nlp.get_pipe("samewho")(doc)._.resolved_text == RESOLVED


def test_spanish_dropped_subjects_are_spans_on_their_verbs():
    doc = blank("es")("Nerea Olabarri dimitió ayer. Dijo que su decisión era firme.")
    found = [(span.text, span.label_) for span in doc.spans["coref_clusters_1"]]
    assert found == [("Nerea Olabarri", "name"), ("Dijo", "zero"), ("su", "pronoun")]


def test_a_saved_pipeline_keeps_its_settings_and_its_own_model(tmp_path):
    # This model's one CRF links every mention to the one before it.
    model = shipped_model("en")
    always = replace(model.skipcor, skips=(0,), weights=np.ones_like(model.skipcor.weights[:, :1]))
    always = replace(always, transitions=np.zeros((1, 2, 2), np.float32), scales=1.0)
    with (tmp_path / "own.npz").open("wb") as stream:
        replace(model, skipcor=always, published=True, ranker=model.detector).save(stream)
    blank(model=str(tmp_path / "own.npz"), span_cluster_prefix="who").to_disk(tmp_path / "saved")
    (tmp_path / "own.npz").unlink()
    assert clusters(spacy.load(tmp_path / "saved")("Ann Lee met Tom Ross.")) == {"who_1": ["Ann Lee", "Tom Ross"]}


def test_what_cannot_work_says_why(tmp_path):
    with pytest.raises(SamewhoError, match="'de', is not supported; use en or es"):
        blank("de")
    with pytest.raises(SamewhoError, match=r"none\.npz cannot be read"):
        blank(model=str(tmp_path / "none.npz"))(TEXT)
