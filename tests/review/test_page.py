from rasa_s2stemp.reply.overrides_file import read_overrides
from tests.browser import MARKUP, expect, fits, press
from tests.review.helpers import GOOD_NEWS, declined, turn

CURRENT = "li[aria-current=true]"


def test_marking_by_keyboard_runs_across_pages_and_survives_a_reload(open_review, page):
    client = open_review([event for n in range(30) for event in turn(f"message {n}.")])
    page.goto(client.url)
    expect(page.locator(f"{CURRENT} mark")).to_have_text("How did that feel?")
    press(page, "j" * 23, "gbg")
    expect(page.locator(f"{CURRENT} .faint").first).to_have_text("message 26.")
    page.reload()
    expect(page.locator(f"{CURRENT} .faint").first).to_have_text("message 26.")
    press(page, "uu")
    expect(page.locator(f"{CURRENT} .faint").first).to_have_text("message 24.")
    expect(page.locator(".tag.good, .tag.bad")).to_have_text(["good"])

    page.select_option("#show", "unmarked")
    expect(page.locator("#count")).to_contain_text("of 29")
    press(page, "bb")
    expect(page.locator("#count")).to_contain_text("of 27")
    assert [row["message"] for row in client.send("/replies?show=bad")[1]["rows"]] == [
        "message 0.",
        "message 1.",
    ]


def test_bans_and_pins_by_keyboard_reach_the_file_and_can_be_taken_back(open_review, overrides, page):
    page.goto(open_review(turn(GOOD_NEWS) + turn("call 0207 946 0958")).url)
    page.wait_for_selector(CURRENT)
    press(page, "wmp")
    page.wait_for_selector("dialog[open]")
    press(page, "Well, who taught you?\n")
    expect(page.locator(CURRENT)).to_contain_text("pinned Well, who taught you?")
    saved = read_overrides(overrides)["question"]
    assert saved.bans("felt") and saved.bans(None, "How did that feel?")
    assert saved.pins == {GOOD_NEWS.lower(): "Well, who taught you?"}

    page.wait_for_selector("dialog", state="hidden")
    press(page, "jp")
    page.wait_for_selector("dialog[open]")
    press(page, "\n")
    expect(page.locator("#pin-refusal")).to_contain_text("personal data")
    page.keyboard.press("Escape")
    press(page, "3xxxu")
    expect(page.locator("#said")).to_contain_text("Undone")
    expect(page.locator("li .sentence")).to_have_text(["Well, who taught you?"])
    assert not read_overrides(overrides)["question"].bans("felt", "How did that feel?")


def test_users_text_stays_text_and_every_tab_fits_a_phone(open_review, page):
    long = MARKUP + "w" * 200
    odd = turn(long, long, long, move=long, reason="shadow", time=1)
    page.goto(open_review(odd, declined("hi", "rate", time=2), turn(GOOD_NEWS, time=2)).url)
    page.select_option("#reason", "shadow")
    expect(page.locator(f"{CURRENT} mark.unsent")).to_have_text(long)
    expect(page.locator(CURRENT)).to_contain_text("the response is in shadow")
    page.click("text=Ban move")
    for tab, sign in {
        "1": "move banned",
        "2": "All that this",
        "3": "Banned move",
        "4": "No clear difference",
    }.items():
        press(page, tab)
        expect(page.locator("#view")).to_contain_text(sign)
        assert fits(page) and page.locator("img").count() == 0


def test_marks_show_in_the_results_and_download_as_cases(open_review, page):
    page.goto(open_review(turn(GOOD_NEWS)).url)
    page.wait_for_selector(CURRENT)
    press(page, "g4")
    expect(page.locator("#thresholds tr").last).to_contain_text("100% (21% to 100%), 1 of 1")
    with page.expect_download() as download:
        page.click("text=as test cases")
    lines = download.value.path().read_text(encoding="utf-8-sig").splitlines()
    assert lines == ["style\tmessage\treply\tverdict", f"question\t{GOOD_NEWS}\tHow did that feel?\tgood"]
