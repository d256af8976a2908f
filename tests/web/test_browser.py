"""The main flows, in real Chromium."""

import re
from urllib.parse import urlencode

from playwright.sync_api import expect

import samewho

expect.set_options(timeout=30_000)


def test_from_a_search_to_the_reason_for_a_link(page, demo_site):
    page.goto(demo_site.server.url)
    page.keyboard.press("/")
    page.keyboard.type("quillfeather\n")
    page.get_by_role("table").get_by_role("link", name="Marta Quillfeather").first.click()
    expect(page.locator("svg.network")).to_be_visible()
    page.get_by_role("link", name="Ferry fares to rise in spring").click()

    page.locator(".core", has_text="Plymouth").hover()
    expect(page.locator(".mention.lit")).to_have_text(["Plymouth"])
    page.locator(".core", has_text=re.compile("^Quillfeather")).hover()
    expect(page.locator(".mention.lit").first).to_contain_text("Marta Quillfeather")

    page.locator(".core", has_text=re.compile("^Quillfeather")).click()
    panel = page.locator(".inspector")
    expect(panel).to_contain_text('Both are called "Marta Quillfeather"')
    panel.get_by_role("link", name="Marta Quillfeather").click()
    expect(page.locator("h1")).to_have_text("Marta Quillfeather")


def test_a_document_works_from_the_keyboard(page, site):
    site.visit(page, "/document?id=banker")
    for _ in range(9):
        page.keyboard.press("Tab")
    expect(page.locator(":focus")).to_have_text("Daniel Moreno")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator(".inspector h2")).to_have_text("Corriston Bank")
    page.keyboard.press("Escape")
    expect(page.locator(".inspector")).to_be_hidden()
    assert [core.get_attribute("data-number") for core in page.locator(".core").all()] == ["1", "2"]


def test_review_works_from_the_keyboard(page, demo_site):
    def press(key):
        with page.expect_navigation():
            page.keyboard.press(key)
        return page.locator("[name=question]").input_value()

    first, second, third = (question["id"] for question in demo_site.api("/review", limit=3)["items"])
    demo_site.visit(page, "/review")
    assert press("k") == second
    assert press("s") == third
    assert press("d") not in (first, second, third)
    assert len(demo_site.api("/decisions")["items"]) == 2
    assert press("u") == third
    assert press("u") == second
    expect(page.get_by_role("status")).to_contain_text("Undone")
    assert all(decision["undone_at"] for decision in demo_site.api("/decisions")["items"])


def test_namesakes_stand_side_by_side_and_can_be_merged(page, site):
    site.visit(page, "/?search=moreno")
    cards = page.locator(".namesake")
    assert cards.first.bounding_box()["y"] == cards.last.bounding_box()["y"]
    assert sorted("penalty" in text for text in cards.all_inner_texts()) == [False, True]
    for box in page.get_by_label("Select to merge").all():
        box.check()
    page.get_by_role("button", name="Merge the selected").click()
    expect(page.locator(".notice")).to_contain_text("Merge Daniel Moreno and Daniel Moreno")
    assert len(site.ids("Daniel Moreno")) == 1


def test_split_rename_merge_and_undo_from_an_entitys_page(page, site):
    site.visit(page, f"/entities/{site.ids('Inés Barrenechea')[0]}")
    page.get_by_label("Split off news/01").check()
    page.get_by_role("link", name="Next").click()
    page.get_by_label("Split off undated").check()
    page.get_by_role("button", name="Split off as").click()
    page.get_by_role("link", name="Inés Barrenechea, in 2 documents").click()

    page.get_by_role("button", name="Rename…").click()
    page.get_by_label("New name").fill("Inés the younger")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Inés the younger")

    page.get_by_role("link", name="Merge with…").click()
    page.get_by_role("button", name="Merge with Inés Barrenechea").click()
    expect(page.locator("#mentions h2")).to_have_text("In 24 documents")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#mentions h2")).to_have_text("In 2 documents")
    with samewho.open(site.path) as corpus:
        assert [m.document for m in corpus.entity("Inés the younger").mentions] == ["news/01", "undated"]


def test_a_pasted_text_shows_its_chains_and_stays_text(page, site, hostile):
    text = f"Ilse Varnhagen runs a bakery. She lives in Leeds. {hostile}"
    site.visit(page, "/try")
    page.get_by_label("Text").fill(text)
    page.get_by_role("button", name="Find who is who").click()
    page.locator(".core", has_text="She").hover()
    expect(page.locator(".mention.lit")).to_have_text(["Ilse Varnhagen", "She"])
    expect(page.locator(".text")).to_have_text(text)

    site.post("/decisions", action="rename", entities=site.ids("Osric Pellingham"), name=hostile)
    site.visit(page, f"/document?{urlencode({'id': f'../{hostile}?#'})}")
    page.locator(".mention").click()
    expect(page.locator(".inspector h2")).to_have_text(hostile)
    assert page.evaluate("window.hacked") is None


def test_the_report_downloads_and_lights_chains_with_no_server(page, site, tmp_path):
    site.visit(page, "/downloads")
    with page.expect_download() as started:
        page.get_by_role("link", name="Report").click()
    started.value.save_as(tmp_path / started.value.suggested_filename)
    page.goto((tmp_path / "web.html").as_uri())
    page.locator("#d1 .key li").first.hover()
    expect(page.locator("#d1 .mention").first).to_have_css("outline-width", "2px")
    expect(page.locator("#d1 .mention").last).to_have_css("outline-width", "0px")


def test_no_page_is_wider_than_a_phone(page, site):
    page.set_viewport_size({"width": 340, "height": 640})
    [id] = site.ids("Inés Barrenechea")
    paths = ["/?search=moreno", f"/entities/{id}", f"/entities/{id}/merge?search=o", "/documents"]
    for path in (*paths, "/document?id=banker", "/review", "/decisions", "/try", "/downloads"):
        site.visit(page, path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, path
