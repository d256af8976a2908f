from recipes.datasets import AnalysisCache
from samewho.core import Document, Settings
from samewho.pipeline.analysis import Analyser
from samewho.pipeline.namesakes import analyse_around

TEXT = "Ilse Varnhagen runs the Corvane Institute in Lisbon. She met Jenny Halloran."


def test_the_cache_gives_back_the_analyses_without_making_them_again(tmp_path, monkeypatch):
    rows, documents = [{"text": TEXT, "lang": "en", "query": "Ilse Varnhagen"}], [Document(id="00000", text=TEXT)]
    settings = Settings(jobs=1)
    expected = Analyser(settings).analyse(documents), analyse_around("Ilse Varnhagen", settings, documents)
    cache = AnalysisCache(tmp_path, settings)
    assert (cache.whole("set", rows), cache.around_query("set", rows)) == expected
    monkeypatch.delattr(Analyser, "analyse")
    assert (cache.whole("set", rows), cache.around_query("set", rows)) == expected
