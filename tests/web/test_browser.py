"""The main flows, in real Chromium."""

import sqlite3
from contextlib import closing
from urllib.parse import urlencode

from playwright.sync_api import expect

import samewho

expect.set_options(timeout=30_000)


def test_from_a_search_to_the_reason_for_a_link(page, linked):
    page.goto(linked.server.url)
    page.keyboard.press("/")
    page.keyboard.type("varnhagen\n")
    page.get_by_role("table").get_by_role("link", name="Ilse Varnhagen").click()
    page.get_by_role("link", name="She lives in Leeds").click()

    page.locator(".core", has_text="Leeds").hover()
    expect(page.locator(".mention.lit")).to_have_text(["Leeds"])
    page.locator(".core", has_text="Her").hover()
    expect(page.locator(".mention.lit").first).to_contain_text("Ilse Varnhagen")

    page.locator(".core", has_text="Ilse Varnhagen").click()
    panel = page.locator(".inspector")
    expect(panel).to_contain_text('Both are called "Ilse Varnhagen"')
    panel.get_by_role("link", name="Ilse Varnhagen", exact=True).click()
    expect(page.locator("h1")).to_have_text("Ilse Varnhagen")


def test_a_document_works_from_the_keyboard(page, site):
    site.visit(page, "/document?id=banker")
    for _ in range(12):
        page.keyboard.press("Tab")
    expect(page.locator(":focus")).to_have_text("Daniel Moreno")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator(".inspector h2")).to_have_text("Corriston Bank")
    page.keyboard.press("Escape")
    expect(page.locator(".inspector")).to_be_hidden()
    assert [core.get_attribute("data-number") for core in page.locator(".core").all()] == ["1", "2"]


def test_the_keyboard_stays_with_the_mention_in_focus(page, site):
    site.visit(page, "/document?id=banker")
    page.locator(".mention").first.click()
    expect(page.locator(".inspector h2")).to_have_text("Daniel Moreno")
    for key in ("End", "Escape"):
        page.keyboard.press(key)
    expect(page.locator(":focus")).to_have_text("Daniel Moreno")
    page.keyboard.press("Enter")
    expect(page.locator(".inspector h2")).to_be_visible()
    expect(page.locator(".inspector h2")).to_have_text("Daniel Moreno")
    for key, name in (("End", "Corriston Bank"), ("Home", "Daniel Moreno")):
        page.keyboard.press(key)
        expect(page.locator(":focus")).to_have_text(name)


def test_back_returns_to_the_chosen_mention_and_a_phones_sheet_starts_at_its_top(page, site):
    page.set_viewport_size({"width": 340, "height": 400})
    site.visit(page, "/document?id=banker")
    page.locator(".mention").last.click()
    page.locator(".inspector").get_by_role("link", name="Corriston Bank", exact=True).click()
    expect(page.locator("h1")).to_have_text("Corriston Bank")
    page.go_back()
    expect(page.locator(".inspector h2")).to_have_text("Corriston Bank")
    assert page.locator(".inspector").evaluate("sheet => (sheet.scrollTop = 40, sheet.scrollTop)") > 0
    page.locator(".mention").first.dispatch_event("click")
    expect(page.locator(".inspector h2")).to_have_text("Daniel Moreno")
    assert page.locator(".inspector").evaluate("sheet => sheet.scrollTop") == 0


def test_a_document_opens_with_the_entity_that_the_user_came_from(page, serve, tmp_path):
    text = "Florida Transport spokesman Troy Roberts resigned."
    mentions = [{"start": 0, "end": 17, "type": "ORG"}, {"start": 28, "end": 40, "type": "PER"}]
    record = {"id": "a", "text": text, "lang": "en", "mentions": mentions, "title": "A long title " * 9 + "ends here"}
    samewho.resolve([record], tmp_path / "nested.db", given_mentions=True).close()
    with closing(sqlite3.connect(tmp_path / "nested.db")) as store:
        store.execute('UPDATE mentions SET start = 0 WHERE "end" = 40')
        store.commit()
    site = serve(tmp_path / "nested.db")
    for name, lit in (("Florida Transport", text[:17]), ("Troy Roberts", text[:40])):
        site.visit(page, f"/entities/{site.ids(name)[0]}")
        page.get_by_role("link", name="A long title").click()
        expect(page.locator(".mention.lit")).to_have_text([lit])
    expect(page.locator("h1")).to_have_text(record["title"])


def test_a_pronoun_shows_its_own_link_and_a_doubtful_one_looks_it(page, linked):
    linked.visit(page, "/document?id=bakery")
    expect(page.locator(".mention.doubtful")).to_have_text(["She", "Her"])
    expect(page.locator(".doubtful").first).to_have_css("border-bottom-style", "dashed")
    for span, words in {
        "30-33": "“She” was linked to “Ilse Varnhagen”, with a chance of 57%. Doubtful",
        "50-53": "chance of 96%. That depends on the link of an earlier “She”, whose chance is 57%. Doubtful",
        "69-72": "The text’s structure settles that.",
    }.items():
        page.locator(f'[data-span="{span}"]').click()
        expect(page.locator(".inspector")).to_contain_text(words, use_inner_text=True)
        expect(page.get_by_text("Confidence that")).to_be_hidden()
    expect(page.locator(".inspector h2")).to_have_text("Ilse Varnhagen")


def test_a_clicked_mention_is_moved_and_selected_words_become_a_name(page, linked):
    def mentions(id):
        return {(m["start"], m["end"]): m["entity"] for m in linked.api("/document", id=id)["mentions"]}

    linked.visit(page, "/document?id=bakery")
    before = mentions("bakery")
    page.locator('[data-span="30-33"]').click()
    page.get_by_role("link", name="Correct this mention").click()
    page.get_by_role("radio", name="Leeds Place").check()
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".notice")).to_contain_text("Saved")
    assert mentions("bakery") == before | {(30, 33): linked.ids("Leeds")[0]}
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".notice")).to_contain_text("Undone")
    assert mentions("bakery") == before

    linked.visit(page, "/document?id=prize")
    page.evaluate("window.find('zorvex')")
    page.get_by_role("link", name="Say who or what this is").click()
    expect(page.locator("h1")).to_have_text("Who or what is “zorvex”?")
    page.get_by_role("radio", name="A new entity").check()
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".mention.lit")).to_have_text(["zorvex"])
    page.locator(".key").get_by_role("link", name="zorvex").click()
    page.get_by_role("button", name="Change type").click()
    page.get_by_role("combobox").select_option("Organisation")
    page.get_by_role("button", name="Set the type").click()
    expect(page.locator(".notice")).to_contain_text("Retype zorvex as “Organisation”")
    assert [e["name"] for e in linked.api("/entities", type="ORG")["items"]] == ["zorvex"]


def test_namesakes_stand_side_by_side_and_can_be_merged(page, site):
    site.visit(page, "/?search=moreno")
    cards = page.locator(".namesake")
    assert cards.first.bounding_box()["y"] == cards.last.bounding_box()["y"]
    assert sorted("penalty" in text for text in cards.all_inner_texts()) == [False, True]
    for box in page.get_by_label("Select to merge").all():
        box.check()
    page.get_by_role("button", name="Merge the selected").click()
    expect(page.locator(".notice")).to_contain_text("Daniel Moreno (in “A late save”)")
    assert len(site.ids("Daniel Moreno")) == 1


def test_split_rename_merge_and_undo_from_an_entitys_page(page, site):
    site.visit(page, f"/entities/{site.ids('Inés Barrenechea')[0]}")
    page.get_by_label("Split off news/01").check()
    page.get_by_role("link", name="Next").click()
    page.get_by_label("Split off undated").check()
    expect(page.locator(".ticked li")).to_contain_text(["about loan 1.", "met nobody"])
    page.get_by_role("button", name="Split off as").click()
    page.get_by_role("link", name="Inés Barrenechea, in 2 documents").click()

    page.get_by_role("button", name="Rename…").click()
    page.get_by_label("New name").fill("Inés the younger")
    page.get_by_role("button", name="Rename", exact=True).click()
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


def test_a_tried_text_outlasts_back_and_the_example(page, site):
    site.visit(page, "/try")
    page.get_by_label("Text").fill("Ilse Varnhagen runs a bakery, and she lives in the north of the country.")
    expect(page.get_by_role("button", name="Fill in an example")).to_be_hidden()
    page.get_by_role("button", name="Find who is who").click()
    expect(page.locator(".language")).to_have_text("Read as English, which was detected.")
    page.get_by_role("link", name="Decisions").click()
    page.go_back()
    expect(page.locator(".text")).to_contain_text("runs a bakery")
    assert page.get_by_label("Text").input_value().startswith("Ilse Varnhagen runs a bakery")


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
    for path in (
        *paths,
        "/document?id=banker",
        "/assign?document=banker&start=0&end=13",
        "/review",
        "/decisions",
        "/try",
        "/downloads",
    ):
        site.visit(page, path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, path
