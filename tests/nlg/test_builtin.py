"""The built-in styles and the screen, in a server's conversations."""

from pathlib import Path

import pytest

from tests.nlg.helpers import bot_event, styled, user_event

RESPONSES = {
    "utter_heard": styled("Noted.", ["positive", "sympathy"]),
    "utter_ask": styled("Noted.", "question"),
}
NEWS = "I passed my driving test!"


@pytest.fixture
def client(start):
    return start(Path("builtin"), RESPONSES)


def result(client, *arguments, **settings):
    return client.ask(*arguments, **settings)["s2stemp_result"]


def test_the_first_style_that_answers_wins(client):
    results = [
        result(client, "utter_heard", text) for text in (NEWS, "I failed my driving test", "yes please")
    ]
    assert [(each["style"], each["source"], each["reason"]) for each in results] == [
        ("positive", "builtin", None),
        ("sympathy", "builtin", None),
        ("positive", "authored", "low_score"),
    ]


def test_a_conversation_does_not_get_the_same_move_twice(client):
    first = client.ask("utter_heard", NEWS)
    second = result(client, "utter_heard", "I passed my chemistry exam!", before=[bot_event(first)])
    assert second["move"] not in (None, first["s2stemp_result"]["move"])


@pytest.mark.parametrize("response", RESPONSES)
def test_after_grave_news_nothing_is_added_until_rasa_starts_anew(client, response):
    earlier = [user_event("my dad died"), {"event": "rewind"}, user_event("anyway, book me a room for 3")]
    reply = client.ask(response, NEWS, before=earlier)
    assert (reply["text"], reply["s2stemp_result"]["reason"]) == ("Noted.", "sensitive")
    assert result(client, response, NEWS, before=[*earlier, {"event": "session_started"}])["reason"] is None
    assert result(client, response, NEWS)["reason"] is None


def test_the_playground_is_screened(client):
    _, reply = client.send("/playground", {"message": "my mum died", "style": "sympathy"})
    assert (reply["text"], reply["reason"], reply["candidates"]) == (None, "sensitive", [])


@pytest.mark.parametrize("place", [0, 13, 30])
def test_grave_news_is_found_anywhere_in_a_long_conversation(client, place):
    earlier = [user_event(f"book room {place}{number}") for number in range(30)]
    earlier.insert(place, user_event(f"my dad died {place} days ago"))
    assert result(client, "utter_ask", NEWS, before=earlier)["reason"] == "sensitive"
