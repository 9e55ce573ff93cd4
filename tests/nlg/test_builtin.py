"""The built-in styles and the screen, in a server's conversations."""

from pathlib import Path

import pytest

from rasa_s2stemp.store.archive import BUILTIN
from tests.nlg.helpers import bot_event, nlg_request, styled, user_event, write_archive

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
        ("positive", "authored", "bad_news"),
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


def test_in_shadow_the_sentence_is_recorded_and_the_authored_text_is_sent(start, tmp_path):
    responses = {**RESPONSES, "utter_shadow": styled("Noted.", "question", mode="replace", shadow=True)}
    client = start(write_archive(tmp_path / "first.tar.gz", responses, BUILTIN["builtin"]))
    request = nlg_request("utter_shadow", NEWS)
    shadow = client.post(request)
    recorded = shadow["s2stemp_result"]
    assert shadow["text"] == "Noted." and recorded["text"].endswith("?") and recorded["move"]
    assert (recorded["source"], recorded["reason"], recorded["model_id"]) == ("authored", "shadow", "first")
    # It counts as neither said nor asked, in the same action or a later one.
    same_action = client.post({**request, "response": "utter_ask"})
    for live in (same_action, client.ask("utter_ask", NEWS, after=[bot_event(shadow)])):
        assert live["text"] == f"Noted. {live['s2stemp_result']['text']}"
        assert live["s2stemp_result"]["move"] == recorded["move"]
    grave = result(client, "utter_shadow", "my dad died")
    assert (grave["reason"], grave["text"]) == ("sensitive", None)


def test_no_response_or_action_can_leave_a_servers_shadow(start):
    client = start("builtin", RESPONSES, shadow=True)
    reply = client.ask("utter_heard", "I failed my driving test", arguments={"s2stemp": {"shadow": False}})
    recorded = reply["s2stemp_result"]
    assert (reply["text"], recorded["style"], recorded["reason"]) == ("Noted.", "sympathy", "shadow")
    assert client.health()["shadow"] is True


def test_the_playground_is_screened(client):
    replies = client.send("/playground", {"message": "my mum died"})[1]["styles"]
    assert [(r["text"], r["reason"], r["candidates"]) for r in replies] == [(None, "sensitive", [])] * 3


@pytest.mark.parametrize("place", [0, 13, 30])
def test_grave_news_is_found_anywhere_in_a_long_conversation(client, place):
    earlier = [user_event(f"book room {place}{number}") for number in range(30)]
    earlier.insert(place, user_event(f"my dad died {place} days ago"))
    assert result(client, "utter_ask", NEWS, before=earlier)["reason"] == "sensitive"
