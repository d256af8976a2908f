import html
import io
import json

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from samewho.read.markup import without_markup

PROSE = (
    "The board of Corriston Bank meets six times a year and is responsible for the strategy of the group, its values "
    "and its governance. It is supported by four committees, each of which is chaired by an independent director, and "
    "it reports to shareholders each spring at the annual general meeting."
)
NAMES = ["Daniel Moreno", "Marisol Halloran", "Ravi Menzies"]
MENU = '<nav><ul><li><a href="/">Home</a></li><li><a href="/z">Zeno Quarles</a></li></ul></nav>'


def links(names, path="people"):
    return "".join(f'<li><a href="/{path}/{n}">{name}</a></li>' for n, name in enumerate(names))


def page(main):
    return f"<html><body>{MENU}<main><h1>Our board</h1><p>{PROSE}</p>{main}</main></body></html>"


def test_a_page_keeps_its_captions_and_its_lists_of_names(read):
    caption = '<figcaption>Tobias Wrenfield in York<span class="credit">Ana Ferro</span></figcaption>'
    (found,) = read("a.html", page(f'<figure><img src="a.jpg">{caption}</figure><ul>{links(NAMES)}</ul>'))
    assert found.text.split("\n\n")[2:] == ["Tobias Wrenfield in York Ana Ferro", *(f"- {name}" for name in NAMES)]


@pytest.mark.parametrize(
    "elsewhere",
    [
        f'<ul class="related">{links(NAMES)}</ul>',
        f"<aside><ul>{links(NAMES)}</ul></aside>",
        f"<ul>{links(NAMES, 'tag')}</ul>",
        '<figure><figcaption><a href="/b">Daniel Moreno says that he will not stand again</a></figcaption></figure>',
    ],
    ids=["related", "aside", "tags", "teaser"],
)
def test_what_leads_elsewhere_stays_out(read, elsewhere):
    assert read("a.html", page(elsewhere))[0].text == f"Our board\n\n{PROSE}"


def test_a_page_that_is_only_a_table_has_nothing_from_the_menu(read):
    rows = "".join(f'<tr><td><a href="/p">{name}</a></td><td>Pellam Foods</td></tr>' for name in NAMES)
    (found,) = read("a.html", f"<html><body>{MENU}<h1>Gifts</h1><table>{rows}</table></body></html>")
    assert [name in found.text for name in (*NAMES, "Quarles")] == [True, True, True, False]


def test_names_on_the_lines_of_one_cell_stay_apart(read):
    (found,) = read("a.html", page(f"<table><tr><td>Members</td><td>{'<br>'.join(NAMES)}</td></tr></table>"))
    assert [name for name in NAMES if f"| {name} " not in found.text.replace("\\|", "|")] == []


def crawl(*bodies):
    writer = WARCWriter(stream := io.BytesIO())
    for number, body in enumerate(bodies):
        fields = [("Content-Type", "text/html"), ("Content-Encoding", "br")]
        headers = StatusAndHeaders("200 OK", fields, protocol="HTTP/1.1")
        url = f"https://example.org/{number}"
        writer.write_record(
            writer.create_warc_record(url, "response", io.BytesIO(body), len(body), http_headers=headers)
        )
    return stream.getvalue()


def test_brotli_in_a_web_archive_is_unpacked_up_to_the_limit(read):
    body = page("").encode()
    packed, huge = brotli.compress(body), brotli.compress(bytes(60_000_000), quality=1)
    first, refused, cut, unpacked = read("a.warc.gz", crawl(packed, huge, packed[:-40], body))
    assert first.text == unpacked.text == f"Our board\n\n{PROSE}"
    assert "the limit of 50 MB" in refused.reason
    assert "cut short" in cut.reason


FRAGMENT = "<p>Jos&eacute; Garc&#237;a runs <a href='/a'>Procter &amp; Gamble</a>.</p><p>He left.</p>"
SEEN = "José García runs Procter & Gamble.\n\nHe left."


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (FRAGMENT, SEEN),
        (html.escape(FRAGMENT), SEEN),
        ("<b>Ana Ferro</b>\nIker Quintas", "Ana Ferro\n\nIker Quintas"),
        ("Procter &amp; Gamble\nsaid no", "Procter & Gamble\nsaid no"),
        ("Ana <ana@example.org> of R&D; 1 < 2 &notices;", "Ana <ana@example.org> of R&D; 1 < 2 &notices;"),
    ],
)
def test_a_cell_is_read_without_its_html(read, cell, text):
    assert read("a.csv", f'id,text\n1,"{cell}"\n')[0].text == text


def test_a_json_text_is_changed_only_if_it_is_html_and_has_no_mentions(read):
    records = [{"text": FRAGMENT}, {"text": "Close it with </p> &amp; save"}, {"text": FRAGMENT, "mentions": []}]
    assert [d.text for d in read("a.json", json.dumps(records))] == [SEEN, records[1]["text"], FRAGMENT]


@given(st.lists(st.text("aé<>&;/p#1", min_size=1), min_size=1, max_size=4))
def test_escaped_paragraphs_come_back(paragraphs):
    assert without_markup("".join(f"<p>{html.escape(each)}</p>" for each in paragraphs)) == "\n\n".join(paragraphs)


@given(st.lists(st.sampled_from(["<", ">", "![", "!--", "</p>", "&#", "9999999", ";", "x", "<script>", '"'])))
def test_broken_markup_never_grows_or_fails(pieces):
    assert len(without_markup(cell := "".join(pieces))) <= len(cell)
