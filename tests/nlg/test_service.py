import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from rasa_s2stemp.nlg import workers
from rasa_s2stemp.nlg.service import _join
from rasa_s2stemp.reply.result import Reply
from tests.nlg.helpers import bot_event, eventually, nlg_request, styled

NEWS = "I passed my driving test!"
BUTTONS = [{"title": "Undo", "payload": "/undo"}]
RESPONSES = {
    "utter_plain": [{"text": "Done."}],
    "utter_append": [{**styled("Booked for {time}.", "question")[0], "buttons": BUTTONS}],
    "utter_prepend": styled("Booked for {time}.", "positive", mode="prepend"),
    "utter_replace": styled("Anything else?", "question", mode="replace"),
    "utter_replace_fact": styled("Booked for {time}.", "question", mode="replace"),
    "utter_asking": styled("Shall I book it?", "question"),
    "utter_half": styled("Done.", "positive", rate=0.5),
    "utter_card": [{"custom": {"card": 1}, "metadata": {"s2stemp": {"style": "question"}}}],
}


@pytest.fixture
def client(start):
    return start("builtin", RESPONSES)


@pytest.fixture
def echo(client, replace_model):
    """A server whose styles reply with the user's message."""
    replace_model(lambda message: Reply(message, "generated", 0.75))
    return client


def reason(reply):
    return reply["s2stemp_result"]["reason"]


def test_a_real_model_styles_a_response_and_never_repeats_itself(client):
    first = client.ask("utter_replace", NEWS)
    result = first["s2stemp_result"]
    assert first["text"].endswith("?") and first["text"] != "Anything else?"
    assert (result["style"], result["reason"]) == ("question", None)
    assert result["source"] == "builtin" and 0 <= result["score"] <= 1
    assert client.ask("utter_replace", NEWS, before=[bot_event(first)])["text"] != first["text"]


def test_one_action_does_not_repeat_a_remark(client):
    request = nlg_request("utter_prepend", NEWS)
    assert client.post(request)["text"] != client.post(request)["text"]


@pytest.mark.parametrize(
    ("message", "why"),
    [
        ("/greet", "payload"),
        ("EXTERNAL: remind", "payload"),
        (None, "empty_message"),
        (100_000, "long_message"),
    ],
)
def test_the_models_own_reasons_are_passed_on(client, message, why):
    reply = client.ask("utter_prepend", "word " * (message // 5) if isinstance(message, int) else message)
    result = {"style": "positive", "source": "authored", "score": None, "reason": why, "move": None}
    assert reply == {"text": "Booked for noon.", "s2stemp_result": {**result, "text": None, "model_id": None}}


def test_the_three_modes_change_only_the_text(echo):
    assert echo.ask("utter_append", "Who with?") == {
        "text": "Booked for noon. Who with?",
        "buttons": BUTTONS,
        "s2stemp_result": {
            "style": "question",
            "source": "generated",
            "score": 0.75,
            "reason": None,
            "move": None,
            "text": "Who with?",
            "model_id": None,
        },
    }
    assert echo.ask("utter_prepend", "Good {time}!")["text"] == "Good {time}! Booked for noon."
    assert echo.ask("utter_replace", "Who with?")["text"] == "Who with?"
    assert echo.ask("utter_plain") == {"text": "Done."}


@pytest.mark.parametrize(
    ("first", "language", "joined"),
    [("好的。", "zh", "好的。谁？"), ("见 a.cn/b", "zh", "见 a.cn/b 谁？"), ("Done.\n", "en", "Done.\n谁？")],
)
def test_joining(first, language, joined):
    assert _join(first, "谁？", language) == joined


def test_an_action_can_opt_in_or_out(echo):
    assert (
        echo.ask("utter_plain", "Great!", arguments={"s2stemp": {"style": "positive"}})["text"]
        == "Done. Great!"
    )
    assert echo.ask("utter_prepend", arguments={"s2stemp": False}) == {"text": "Booked for noon."}


@pytest.mark.parametrize(
    ("name", "extra", "why"),
    [
        ("utter_replace_fact", {}, "placeholder"),
        ("utter_prepend", {"arguments": {"s2stemp": {"mode": "replace"}}}, "placeholder"),
        ("utter_prepend", {"arguments": {"s2stemp": {"style": "cheery"}}}, "unknown_style"),
        ("utter_prepend", {"arguments": {"s2stemp": {"mode": ["x"]}}}, "bad_settings"),
        ("utter_prepend", {"arguments": {"s2stemp": {"rate": 0}}}, "rate"),
        ("utter_prepend", {"arguments": {"text": "Mine."}}, "no_text"),
        ("utter_card", {}, "no_text"),
        ("utter_asking", {}, "authored_question"),
        ("utter_append", {"active_loop": {"name": "meeting_form"}}, "form_active"),
        ("utter_replace", {"active_loop": {"name": "meeting_form"}}, "form_active"),
        ("utter_append", {"after": [{"event": "bot", "text": "How are you?"}]}, "already_asked"),
    ],
)
def test_reasons_to_send_the_authored_text(echo, name, extra, why):
    reply = echo.ask(name, "Who with?", **extra)
    result = reply.pop("s2stemp_result")
    assert (result["source"], result["reason"]) == ("authored", why)
    assert reply == echo.ask(name, arguments={"s2stemp": False})


def test_rate_is_a_share_of_replies(echo):
    reasons = [reason(echo.ask("utter_half")) for _ in range(100)]
    assert 20 < reasons.count("rate") < 80 and set(reasons) == {"rate", None}


def test_a_conversation_stays_in_one_arm_whatever_the_response_or_process(echo):
    def arms(name, rate):
        settings = {"s2stemp": {"style": "positive", "rate": rate, "per": "conversation"}}
        replies = (echo.ask(name, arguments=settings, sender_id=f"user {n}") for n in range(40))
        return "".join("-" if reason(reply) == "rate" else "+" for reply in replies)

    # Written out, because another draw would move the users of a test that is under way.
    assert (
        arms("utter_plain", 0.5) == arms("utter_prepend", 0.5) == "+++--+-+--+-----+++-++++--+++++--+-+--+-"
    )
    assert ("+", "-") not in zip(arms("utter_plain", 0.5), arms("utter_plain", 0.7), strict=True)
    assert (arms("utter_plain", 0), arms("utter_plain", 1)) == ("-" * 40, "+" * 40)


def test_one_question_a_turn_across_actions(echo):
    asked = bot_event(echo.ask("utter_append", "A question that lacks its mark"))
    assert reason(echo.ask("utter_append", after=[asked])) == "already_asked"
    assert reason(echo.ask("utter_prepend", after=[asked])) is None
    assert reason(echo.ask("utter_append", before=[asked])) is None


def test_one_question_a_turn_within_an_action(start, replace_model, monkeypatch):
    monkeypatch.setattr(workers, "usable_cpus", lambda: 4)
    client, together = start("builtin", RESPONSES), threading.Barrier(4, timeout=10)
    replace_model(lambda message: Reply(f"Why {together.wait()}?", "generated", 0.75))
    with ThreadPoolExecutor(4) as pool:
        reasons = [reason(reply) for reply in pool.map(client.post, [nlg_request("utter_append")] * 4)]
    assert (reasons.count(None), reasons.count("already_asked")) == (1, 3)


def test_a_question_from_any_style_stays_out_of_a_form(echo):
    form = {"name": "meeting_form"}
    assert reason(echo.ask("utter_prepend", "Great!", active_loop=form)) is None
    assert reason(echo.ask("utter_prepend", "Great, no?", active_loop=form)) == "form_active"


def test_a_failing_model_is_reported_without_the_users_words(client, replace_model, caplog):
    message = "my private words"
    replace_model(lambda message: {}[message])
    reply = client.ask("utter_prepend", message)
    assert (reply["text"], reason(reply)) == ("Booked for noon.", "model_error")
    assert "KeyError" in caplog.text and message not in caplog.text
    assert client.health()["status"] == "degraded"
    replace_model(lambda message: Reply("Great!", "corpus", 1.0))
    assert reason(client.ask("utter_prepend")) is None
    assert client.health()["status"] == "ok"


def test_a_stuck_model_delays_only_styled_replies_and_only_until_the_deadline(
    start, replace_model, monkeypatch
):
    monkeypatch.setattr(workers, "MAX_WAITING", 2)
    monkeypatch.setattr(workers, "MAX_THREADS", 1)
    client = start("builtin", RESPONSES, deadline=1)
    stuck, release = threading.Event(), threading.Event()
    replace_model(lambda message: stuck.set() or release.wait(20))
    started = time.monotonic()
    with ThreadPoolExecutor(4) as pool:
        pending = [pool.submit(client.ask, "utter_prepend")]
        stuck.wait(5)
        pending += [pool.submit(client.ask, "utter_prepend") for _ in range(3)]
        eventually(lambda: any(future.done() for future in pending))
        assert client.ask("utter_plain") == {"text": "Done."}
        assert not pending[0].done()
    release.set()
    assert time.monotonic() - started < 4
    assert sorted(reason(future.result()) for future in pending) == ["busy", "timeout", "timeout", "timeout"]
    assert {future.result()["text"] for future in pending} == {"Booked for noon."}


def test_the_switch_turns_all_styling_off(start):
    client = start("builtin", RESPONSES, styling=False)
    reply = client.ask("utter_prepend", NEWS)
    assert (reply["text"], reason(reply)) == ("Booked for noon.", "styling_off")
    health = client.health()
    assert (health["status"], health["styling"], health["styles"]) == ("ok", False, [])
