import shutil

import pytest

from rasa_s2stemp.reply.result import Candidate, Reply, Segment
from tests.toy import MESSAGES

MARKUP = "<img src=x onerror=\"document.title='ran'\">"
PHONE = {"width": 360, "height": 700}


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("Chromium is not on PATH.")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport=PHONE) as context:
        yield context.new_page()


def test_a_message_typed_by_keyboard_gets_ranked_coloured_candidates(start, trained_dir, page):
    client = start(trained_dir, token="secret")
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(f"{client.url}/?token=secret")
    page.wait_for_selector("button:enabled")
    page.keyboard.type(MESSAGES[0])
    for key in ("Tab", "q", "Tab", "Enter"):
        page.keyboard.press(key)
    page.wait_for_selector("#ranked li")

    _, reply = client.send("/playground?token=secret", {"message": MESSAGES[0], "style": "question"})
    assert page.inner_text("#reply") == reply["text"]
    assert page.locator("li").count() == len(reply["candidates"])
    best = page.locator("#ranked li").first.locator(".segment")
    assert best.all_text_contents() == [segment["text"] for segment in reply["segments"]]
    colours = best.evaluate_all("all => all.map(one => getComputedStyle(one).backgroundColor)")
    assert len(set(colours)) == len({segment["state"] for segment in reply["segments"]})
    assert all(url.startswith(client.url) for url in requested)


def test_typed_markup_stays_text_and_fits_a_phone(start, trained_dir, replace_model, page):
    def dropped(message):
        candidate = Candidate(message, "generated", None, (Segment(message, 1),), "blocked_word")
        return Reply(None, "authored", reason="no_candidate", candidates=(candidate,))

    client = start(trained_dir)
    replace_model(dropped)
    page.goto(client.url)
    page.fill("#message", MARKUP + "w" * 200)
    page.click("button")
    row = page.inner_text("#dropped li")
    assert MARKUP in row and "blocked word" in row
    assert MARKUP in page.inner_text("#detail")
    assert page.inner_text("#reply") == "No reply: no candidate"
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
