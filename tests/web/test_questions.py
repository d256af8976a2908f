"""A reporter's way from a store to a sourced finding: search, quotations, connections and screening."""

import pytest
from playwright.sync_api import expect

import samewho

expect.set_options(timeout=30_000)
FILLER = "The committee then turned to the drains, and nothing was decided.\n\n" * 60


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    texts = {
        "minutes": f'🥐 Ilse Varnhagen led the Corvane Institute.\n\n{FILLER}"The loan was a gift," Varnhagen said.',
        "Écija": "A deal in the south\n\nIlse Varnhagen met Osric Pellingham about the loan.",
        "board": "Osric Pellingham owns Quillmere Holdings with Tobias Wrexham.",
    }
    path = tmp_path_factory.mktemp("story") / "story.db"
    samewho.resolve([{"id": id, "text": text} for id, text in texts.items()], path, lean=5).close()
    return path.read_bytes()


@pytest.fixture
def desk(serve, story, tmp_path):
    (tmp_path / "story.db").write_bytes(story)
    return serve(tmp_path / "story.db")


def test_from_a_list_to_a_quotation_in_its_place(page, desk):
    desk.visit(page, "/screen")
    listed = {"name": "watch.csv", "mimeType": "text/csv", "buffer": b'name\n"WREXHAM, Tobias"\nNobody Atall\n'}
    page.get_by_label("Choose files").set_input_files(listed)
    page.get_by_role("button", name="Screen").click()
    expect(page.locator(".hit mark")).to_have_text("Tobias Wrexham")
    page.get_by_role("button", name="Confirm Tobias Wrexham").click()
    expect(page.get_by_role("heading", name="No new hits")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as CSV").click()
    assert all(words in download.value.path().read_text("utf-8") for words in ("confirm", "Nobody Atall"))
    page.get_by_role("link", name="Reviewed").click()
    page.locator(".hit").get_by_role("link", name="Tobias Wrexham", exact=True).click()
    page.get_by_role("link", name="All connections, and paths").click()
    page.locator(".network a", has_text="Osric Pellingham").locator("circle").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Who appears with Osric Pellingham")
    page.get_by_label("Find the path to").fill("corvane")
    page.keyboard.press("Enter")
    expect(page.locator(".steps > li")).to_have_count(2)
    page.locator(".steps h2").get_by_role("link", name="Ilse Varnhagen").first.click()
    expect(page.locator(".said")).to_contain_text("The loan was a gift")
    page.locator(".said figcaption a").first.click()
    page.wait_for_function("() => CSS.highlights.has('found')")
    found = "[...CSS.highlights.get('found')][0]"
    assert page.evaluate(f"{found}.toString()") == '"The loan was a gift,"'
    assert 0 < page.evaluate(f"{found}.getBoundingClientRect().top / innerHeight") < 1


def test_one_box_finds_entities_and_passages(page, desk):
    desk.visit(page, "/search")
    page.get_by_role("searchbox").fill("pellingam OR loan")
    page.keyboard.press("Enter")
    expect(page.locator(".excerpts mark")).to_have_text(["loan", "loan"])
    page.get_by_role("searchbox").fill("Pellingam")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Passages that mention Osric Pellingham").click()
    page.get_by_text("Filter by").click()
    page.get_by_label("Mentions").fill("Ilse Varnhagen")
    page.get_by_role("button", name="Filter").click()
    expect(page.locator(".excerpts mark")).to_have_text(["Ilse Varnhagen", "Osric Pellingham"])


def test_a_speaker_is_corrected_on_its_page(page, desk):
    desk.visit(page, "/quotes")
    page.get_by_role("link", name="Wrong speaker?").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Who said this?")
    page.get_by_role("searchbox").fill("Osric")
    page.keyboard.press("Enter")
    page.get_by_role("radio", name="Osric Pellingham").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status").first).to_contain_text("Saved")
    assert [each["speaker_name"] for each in desk.api("/quotes")["items"]] == ["Osric Pellingham"]


def test_the_api(desk):
    [ilse], [tobias] = desk.ids("Ilse Varnhagen"), desk.ids("Tobias Wrexham")
    assert desk.api("/passages", search="loan", entity=ilse, limit=1)["next"] == 1
    assert desk.api("/quotes", entity=tobias)["total"] == 0
    assert {each["name"] for each in desk.api(f"/entities/{ilse}/related", type="PER")["items"]} == {"Osric Pellingham"}
    assert [step["entity"] for step in desk.api(f"/entities/{ilse}/path", to=tobias)["steps"]][1:] == [tobias]
    screening = f"/screenings/{desk.post('/screenings', names=['Tobias Wrexham', 'Nobody Atall']).json['id']}"
    [party] = desk.api(screening)["items"]
    assert desk.post("/decisions", action="dismiss", hit=party["hits"][0]["key"], name=party["name"]).status == 200
    assert desk.api(screening)["counts"] == {"new": 0, "reviewed": 1, "none": 1, "all": 2}
    assert desk.post("/screenings", names=[]).status == 400


@pytest.mark.parametrize("sought", ["écija", "ECIJA", "a deal in the SOUTH"])
def test_a_document_is_found_by_the_title_that_the_list_shows(desk, sought):
    assert [each["id"] for each in desk.api("/documents", search=sought)["items"]] == ["Écija"]


def test_hostile_words_stay_text(site, hostile):
    screening = site.post("/screenings", names=[f"Osric Pellingham ({hostile})"]).json["id"]
    [osric] = site.ids("Osric Pellingham")
    pages = [site.get("/search", search=hostile), site.get("/search", search="wrote", since=hostile, source=hostile)]
    pages += [site.get(f"/screen/{screening}", view="all"), site.get(f"/entities/{osric}/path", to=hostile)]
    assert [(each.status, "<script>window" in each.text, "&lt;script" in each.text) for each in pages] == [
        (200, False, True)
    ] * 4


def test_the_report_has_an_index_and_opens_a_document_with_the_person_lit(page, desk, tmp_path):
    with samewho.open(desk.path) as corpus:
        corpus.export(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    page.locator(".letters").first.get_by_role("link", name="T").click()
    page.locator(".entry", has_text="Tobias Wrexham").last.get_by_role(
        "link", name="Osric Pellingham owns"
    ).first.click()
    page.mouse.move(0, 0)
    lit = "(marks) => marks.filter((m) => getComputedStyle(m).getPropertyValue('--lit') == 1).map((m) => m.textContent)"
    assert len(set(page.locator(".text .mention").evaluate_all(lit))) == 1
