import pytest

from rasa_s2stemp.reply.result import Candidate, Reply, Segment
from rasa_s2stemp.store.archive import BUILTIN
from tests.browser import MARKUP, expect, fits, press
from tests.nlg.helpers import eventually, styled

NEWS = "I finally passed my driving test"
RESPONSES = {
    "utter_a_plain_one": [{"text": "Hello."}],
    "utter_booked": [{**styled("Booked.", "positive", mode="prepend")[0], "buttons": [{"title": "Cancel"}]}],
    "utter_shadow": styled("Noted.", "question", shadow=True),
}


@pytest.fixture
def serve(start):
    return lambda **settings: start(BUILTIN["builtin"], RESPONSES, **settings)


def test_by_keyboard_it_shows_what_the_user_gets_every_style_and_earlier_tries(serve, page):
    client = serve(token="secret")
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(f"{client.url}/?token=secret")
    expect(page.locator("#response")).to_have_value("utter_booked")
    press(page, NEWS, "\n")
    added = page.inner_text("#sent mark")
    assert page.inner_text("#sent .bot") == f"{added} Booked." and "Cancel" in page.inner_text("#sent")
    expect(page.locator(".style h3")).to_have_text(["positive", "question", "sympathy"])
    assert "The message tells of no setback" in page.locator(".style").last.inner_text()

    press(page, "My citizenship ceremony is next Thursday.")
    for key in ("Tab", "ArrowDown", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#sent")).to_contain_text("Sent as you wrote it. A sentence was ready")
    expect(page.locator("#sent mark.unsent")).to_contain_text("?")
    page.reload()
    expect(page.locator("#tries li")).to_contain_text([NEWS])
    page.press("#message", "ArrowUp")
    expect(page.locator("#sent mark")).to_have_text(added)
    assert page.input_value("#message") == NEWS
    assert all(url.startswith(client.url) for url in requested)


def test_typed_markup_stays_text_and_fits_a_phone(serve, replace_model, page):
    def dropped(message):
        candidate = Candidate(message, "generated", None, (Segment(message, 1),), "blocked_word")
        return Reply(None, "authored", reason="no_candidate", candidates=(candidate,))

    page.goto(serve().url)
    replace_model(dropped)
    page.fill("#message", MARKUP + "w" * 200)
    page.click("button")
    page.click("summary")
    expect(page.locator(".candidates li").first).to_have_text(MARKUP + "w" * 200 + " It has a blocked word.")
    assert MARKUP in page.inner_text("#sent .user")
    assert fits(page) and page.locator("img").count() == 0


def test_it_says_when_the_server_is_gone_and_answers_once_it_is_back(serve, page):
    page.goto(serve().url)
    page.context.set_offline(True)
    page.fill("#message", NEWS)
    page.click("button")
    expect(page.locator("#gone")).to_be_visible()
    page.context.set_offline(False)
    expect(page.locator("#sent .user")).to_have_text(NEWS)
    expect(page.locator("#gone")).to_be_hidden()


def test_it_obeys_the_overrides_that_the_server_does(serve, tmp_path):
    (file := tmp_path / "overrides.yml").touch()
    client = serve(overrides=file)
    file.write_text(f"positive:\n  pins:\n  - {{message: {NEWS}, reply: Safe travels!}}\n")

    def texts():
        answer = client.send("/playground", {"message": NEWS, "response": "utter_booked"})[1]
        return answer["sent"]["text"], answer["styles"][0]["text"]

    eventually(lambda: texts() == ("Safe travels! Booked.", "Safe travels!"))
