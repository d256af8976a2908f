"""The highlighting that the pages, the notebook and the report share, and the parts of a long document."""

import io
import re
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

import samewho
from samewho.export.html.marks import marked, threads
from samewho.query import parts as query_parts
from samewho.query.timeline import iso_date, timeline


class Marks(HTMLParser):
    """The text, and what each mention's marks enclose."""

    def __init__(self, html):
        super().__init__()
        self.text, self.open, self.enclosed = "", [], {}
        self.feed(str(html))
        self.close()

    def handle_starttag(self, tag, attributes):
        if tag == "span":
            self.open.append(dict(attributes).get("data-span"))

    def handle_endtag(self, tag):
        if tag == "span":
            self.open.pop()

    def handle_data(self, data):
        self.text += data
        for span in filter(None, self.open):
            self.enclosed[span] = self.enclosed.get(span, "") + data


@given(st.text("ab <>&\"'é😀\n", min_size=1, max_size=40), st.data())
def test_marks_enclose_their_mentions_however_they_nest_or_cross(text, data):
    offsets = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted).map(tuple)
    spans, (low, high) = data.draw(st.sets(offsets, max_size=8)), data.draw(offsets)
    mentions = [
        samewho.Mention(start=a, end=b, name_span=(b - 1, b), text=text[a:b], entity=f"e{a % 3}") for a, b in spans
    ]
    found = Marks(marked(text, threads(samewho.Document(id="a", text=text, mentions=tuple(mentions))), low, high))
    assert found.text == text[low:high] and not found.open
    expected = {f"{a}-{b}": text[max(a, low) : min(b, high)] for a, b in spans}
    assert found.enclosed == {span: words for span, words in expected.items() if words}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_hard_wraps_flow_and_paragraphs_stay(newline):
    line = "Marta Quillfeather said on Monday that the fares between"
    text = newline.join(["Fares rise", "", line, "Plymouth and Santander would rise.", "", "She left."])
    assert re.sub(" +", " ", marked(text, [])).count("\n") == 4
    assert len(marked(text, [])) == len(text)


def test_doubt_passes_along_pronouns_and_stops_at_a_name():
    links = [("name", None), ("pronoun", 0.5), ("pronoun", 0.9), ("name", 0.9), ("pronoun", 0.9)]
    mentions = tuple(
        samewho.Mention(start=n, end=n + 1, kind=kind, entity="e", antecedent=chance and (n - 1, n), chance=chance)
        for n, (kind, chance) in enumerate(links)
    )
    shown = samewho.Document(id="a", text="abcde", mentions=mentions)._repr_html_()
    assert re.findall(r'doubtful" [^>]*data-span="(.-.)"', shown) == ["1-2", "2-3"]


def test_a_document_and_an_entity_display_themselves(web_store, hostile):
    with samewho.open(web_store) as corpus:
        document, entity = corpus.documents[-1], corpus.entity("Inés Barrenechea")
        assert Marks(document._repr_html_()).enclosed == {"0-16": "Osric Pellingham"}
        assert hostile in Marks(document._repr_html_()).text and "<img" not in document._repr_html_()
        assert entity._repr_html_().count("<mark>Inés Barrenechea</mark>") == 5
    assert "24 documents" in entity._repr_html_()


def test_a_notebook_cuts_a_long_document():
    assert "The first 20,000 of 50,000" in samewho.Document(id="a", text="word " * 10_000)._repr_html_()


def test_the_report_holds_everything_and_loads_nothing(web_store):
    stream = io.BytesIO()
    with samewho.open(web_store) as corpus:
        corpus.export(stream, "html")
        report = stream.getvalue().decode()
        text = Marks(report).text
        assert all(d.text in text and d.id in text for d in corpus.documents)
        assert all(f'id="{entity.id}"' in report for entity in corpus.entities)
    assert not re.search(r"<(script|img|link)|url\(|@import", report)
    assert set(re.findall(r'href="#(\w+)"', report)) <= set(re.findall(r' id="(\w+)"', report))


def test_the_parts_of_a_long_document_cover_it_once(demo, monkeypatch):
    monkeypatch.setattr(query_parts, "PART", 70)
    monkeypatch.setattr(query_parts, "_SLACK", 6)
    for document in demo.documents[:6]:
        parts = {offset: query_parts.part_at(demo._store, document.id, offset) for offset in range(len(document.text))}
        assert all(part.start <= offset < part.end for offset, part in parts.items())
        assert sum(b - a for a, b in {(part.start, part.end) for part in parts.values()}) == len(document.text)
        assert {m for part in parts.values() for m in part.document.mentions} == set(document.mentions)


def test_only_unambiguous_dates_count():
    texts = "2020-03-05T10:00", "2020/03/05", "1887", "2020-03", "05/03/2020", "2020-13-01", "20200305", "0000", "None"
    assert list(map(iso_date, texts)) == ["2020-03-05", "2020-03-05", "1887", "2020-03", *[None] * 5]


@given(st.lists(st.tuples(st.dates(), st.sampled_from([4, 7, 10, 10, 10])), min_size=1, max_size=5), st.booleans())
def test_a_timeline_counts_each_date_once(dates, close):
    days = [str(day.replace(year=2000) if close else day)[:length] for day, length in dates]
    periods = timeline(days)
    assert len(periods) <= 120 and periods == sorted(periods)
    assert [count for _, count in periods] == [sum(day.startswith(key) for day in days) for key, _ in periods]
    assert sum(count for _, count in periods) == len(days)


def test_an_entitys_page_names_the_file_and_the_page(serve, tmp_path):
    (tmp_path / "tips.jsonl").write_text('{"id": 7, "text": "It rained. Ilse Varnhagen left.", "page_starts": [0, 11]}')
    samewho.resolve(tmp_path / "tips.jsonl", tmp_path / "s.db").close()
    site = serve(tmp_path / "s.db")
    assert "7 · in tips.jsonl · page 2 · 1 mention" in site.get(f"/entities/{site.ids('Ilse Varnhagen')[0]}").text
    assert "7 · in tips.jsonl<" in site.get("/document", id="7").text
