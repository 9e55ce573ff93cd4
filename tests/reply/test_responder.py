from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rasa_s2stemp.errors import UnknownStyleError
from rasa_s2stemp.text.language import is_understood
from rasa_s2stemp.text.tokens import tokenize
from tests import toy
from tests.styles import passed, with_settings


@pytest.mark.parametrize("style", toy.PATTERNS)
def test_replies_are_in_style_and_on_topic(responder, style):
    replies = [responder.reply(message, style) for message in toy.MESSAGES]
    assert sum(thing in (reply.text or "") for thing, reply in zip(toy.THINGS, replies, strict=True)) > 11
    for reply in filter(lambda reply: reply.text, replies):
        assert reply.text.endswith("?") == (style == "question") and 0 < reply.score < 1
        assert tokenize(" ".join(segment.text for segment in reply.segments)) == tokenize(reply.text)


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        ("", "empty_message"),
        (" \n", "empty_message"),
        ('/inform{"thing": "budget"}', "payload"),
        ("EXTERNAL: reminder", "payload"),
        ("the budget " * 100, "long_message"),
        ("asdkjh qwoiue zxmnb", "not_understood"),
        ("mañana tengo una reunión con mi jefe", "not_understood"),
        ("je travaille sur le budget avec mon équipe", "not_understood"),
        ("我明天要开会", "not_understood"),
        ("завтра будет семинар", "not_understood"),
    ],
)
def test_messages_that_get_no_reply(responder, message, reason):
    reply = responder.reply(message, style="question")
    assert (reply.text, reply.source, reply.reason) == (None, "authored", reason)


@pytest.mark.parametrize("message", ["?!? 123", "Ich habe morgen eine wichtige Besprechung"])
def test_what_the_screen_cannot_read_is_not_understood_either(responder, message):
    """The screen comes first, and may stop such a message itself."""
    assert not is_understood(tokenize(message), "en", set(responder.style("question").table.vocabulary))
    assert responder.reply(message, style="question").reason in ("sensitive", "not_understood")


def test_grave_news_silences_every_style(responder):
    message = "I am working on the thesis. My grandmother died and I feel awful."
    for style in responder.styles:
        reply = responder.reply(message, style=style)
        assert (reply.text, reply.reason, reply.candidates) == (None, "sensitive", ())


def test_a_setback_silences_only_the_positive_style(responder):
    message = "I am stuck on the thesis and it is going badly."
    assert responder.reply(message, style="positive").reason == "bad_news"
    assert "the thesis" in responder.reply(message, style="question").text


@pytest.mark.parametrize(
    "message", ["You owe me a refund", "thanks, that is all", "please send me the budget"]
)
def test_no_cheer_follows_a_complaint_a_goodbye_or_a_request(responder, message):
    assert responder.reply(message, style="positive").reason == "bad_news"


def test_nothing_recent_is_said_again(responder):
    said = []
    for _ in range(3):
        said.append(responder.reply(toy.MESSAGES[0], style="question", recent=said).text)
    assert len(set(said) - {None}) == 3
    assert responder.reply(toy.MESSAGES[0], style="question", recent=said[0]).text == said[1]


def test_it_declines_under_the_threshold_and_when_nothing_is_left(trained_dir):
    assert with_settings(trained_dir / "question", threshold=1).reply(toy.MESSAGES[0]).reason == "low_score"
    style = with_settings(trained_dir / "question", blocked_words=("the",), sources=("corpus",))
    reply = style.reply(toy.MESSAGES[0])
    assert reply.reason == "no_candidate"
    assert {candidate.dropped for candidate in reply.candidates} == {"blocked_word"}


def test_a_mistyped_style_gets_a_suggestion(responder):
    with pytest.raises(UnknownStyleError, match="Did you mean 'positive'"):
        responder.reply("hello", style="postive")


def test_threads_get_the_same_replies(responder):
    def reply(message):
        return responder.reply(message, style="question")

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(reply, toy.MESSAGES)) == list(map(reply, toy.MESSAGES))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(st.text(max_size=8) | st.sampled_from(["<unk>", "___", "[VERB]", "shit", "Oslo", "the", "{x}"]))
)
def test_no_message_brings_out_markup_a_blank_or_a_blocked_word(responder, words):
    for candidate in passed(responder.reply("I am working on the " + " ".join(words), "question")):
        assert candidate.text.endswith("?")
        assert not any(bad in candidate.text for bad in ("<", "_", "[", "{", "shit"))
