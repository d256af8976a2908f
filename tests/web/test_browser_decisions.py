"""The explorer saves only what the user meant: a double press, Back and a stale tab, in real Chromium."""

import re

from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def press(page, key):
    """Once the page takes presses. Returns the question that follows."""
    expect(page.locator("html")).not_to_have_attribute("aria-busy", "true")
    with page.expect_navigation():
        page.keyboard.press(key)
    return page.locator("[name=question]").input_value()


def test_review_works_from_the_keyboard_and_undoes_only_its_own_answers(page, doubtful):
    doubtful.post("/decisions", action="rename", entities=doubtful.ids("Osric Pellingham"), name="Osric")
    first, second, third = (question["id"] for question in doubtful.api("/review", limit=3)["items"])
    doubtful.visit(page, "/review")
    same = page.get_by_role("button", name="Same")
    place = same.bounding_box()
    assert press(page, "k") == second
    assert press(page, "s") == third
    assert press(page, "d") not in (first, second, third)
    expect(page.locator(".progress")).to_contain_text("2 answered · 1 skipped · 2 open")
    assert same.bounding_box() == place
    assert press(page, "u") == third
    assert press(page, "u") == second
    expect(page.get_by_role("status")).to_contain_text("Undone")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    assert doubtful.in_force() == ["rename"]


def test_a_double_press_makes_one_decision(page, doubtful):
    """The page's clock stands still, so the second press comes at once, however slow the machine."""
    page.clock.install(time=0)
    page.clock.pause_at(1000)
    doubtful.visit(page, "/review")
    box = page.get_by_role("button", name="Same").bounding_box()
    following = press(page, "s")
    page.keyboard.press("s")
    page.mouse.click(box["x"] + 10, box["y"] + 10)
    page.clock.run_for(450)
    page.keyboard.press("s")
    page.clock.run_for(1000)
    assert page.locator("[name=question]").input_value() == following
    press(page, "d")
    assert doubtful.in_force() == ["merge", "split"]


def test_an_answer_in_a_stale_tab_leads_to_the_next_question(page, doubtful):
    first, second = (question["id"] for question in doubtful.api("/review", limit=2)["items"])
    doubtful.visit(page, "/review")
    doubtful.post("/decisions", action="same", question=first)
    assert press(page, "d") == second
    expect(page.get_by_role("alert")).to_contain_text("Nothing was saved")
    assert doubtful.in_force() == ["merge"]


def test_a_stale_tab_cannot_reject_the_entity_that_took_its_own_over(page, doubtful):
    [osric], [ines] = doubtful.ids("Osric Pellingham"), doubtful.ids("Inés Barrenechea")
    doubtful.visit(page, f"/entities/{osric}")
    doubtful.post("/decisions", action="merge", entities=[osric, ines])
    page.get_by_role("button", name="Not an entity…").click()
    page.get_by_role("button", name="Not an entity", exact=True).click()
    expect(page.locator("h1")).to_have_text("That has changed")
    assert doubtful.in_force() == ["merge"]
    page.get_by_role("button", name="Go back").click()
    expect(page.locator(".notice")).to_contain_text("now a part of this one")


def test_back_after_a_split_or_a_merge_has_no_ticks(page, site):
    for path, label, ticks, button in (
        (f"/entities/{site.ids('Inés Barrenechea')[0]}", "Split off news", 1, "Split off as"),
        ("/namesakes?name=Daniel+Moreno", "Select to merge", 2, "Merge the selected"),
    ):
        site.visit(page, path)
        for n in range(ticks):
            page.get_by_label(label).nth(n).check()
        page.get_by_role("button", name=button).click()
        expect(page.locator(".notice")).to_contain_text("Saved")
        page.go_back()
        expect(page.locator(".notice")).to_have_count(0)
        expect(page.locator("input:checked, .selection:visible")).to_have_count(0)


def test_not_an_entity_leads_to_the_list_as_it_was_and_back_offers_the_undo(page, site):
    site.visit(page, "/?search=o&type=PER&sort=name")
    page.get_by_role("table").get_by_role("link", name="Osric Pellingham").click()
    page.get_by_role("button", name="Not an entity…").click()
    page.get_by_role("button", name="Not an entity", exact=True).click()
    expect(page).to_have_url(re.compile(r"/\?search=o&type=PER&sort=name&done="))
    page.go_back()
    expect(page.locator("h1")).to_have_text("Marked as not an entity")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("h1")).to_have_text("Osric Pellingham")
