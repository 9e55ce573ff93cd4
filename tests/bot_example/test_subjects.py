"""What a booking is about, given messages that are already parsed."""

import pytest

pytest.importorskip("rasa_sdk")

from tests.bot_example.chat import at

UNTITLED = "meet [Ben](person) [tomorrow at 11](time)"
REQUEST = "meet [Ben](person) about [exams](topic) [tomorrow at 11](time)"


@pytest.mark.parametrize(
    "answer",
    [
        "oh wait, he's off at [11](time), make it [4](time)",
        "my mistake, [4pm](time)",
        "ugh, I forgot the dentist. Can we do [4](time)?",
        "[then](topic) make it [4](time)",
    ],
)
def test_the_reason_for_a_correction_is_no_subject(chat, answer):
    chat.say(UNTITLED, "schedule_meeting")
    assert chat.say(answer).endswith("What is the meeting about?")
    assert chat.slots["clock"] == "16:00"


@pytest.mark.parametrize(
    "answer", ["right after the [budget](topic) meeting [then](topic)", "[9:30](time), before [class](topic)"]
)
def test_a_word_in_passing_leaves_the_subject_alone(chat, booked, answer):
    chat.say("meet [Ben](person) about [exams](topic) [tomorrow](time)", "schedule_meeting")
    chat.say(answer)
    assert (chat.slots["title"], chat.slots["clock"]) == ("exams", "09:30")


@pytest.mark.parametrize("saved", [False, True])
@pytest.mark.parametrize(
    ("correction", "intent"),
    [
        ("it's about hiring plans, not 'exams'", "inform"),
        ("not [exams](topic), [hiring plans](topic)", "inform"),
        ("no, the subject should be hiring plans", "edit_meeting"),
        ("call it hiring plans instead", "inform"),
        ("can you put it down as hiring plans?", "edit_meeting"),
        ("no, [hiring plans](topic)", "inform"),
    ],
)
def test_the_subject_can_be_corrected(chat, calendar, correction, intent, saved):
    chat.say(REQUEST, "schedule_meeting")
    if saved:
        chat.say("yes")
    chat.say(correction, intent)
    chat.say("yes")
    assert [(booking.title, booking.start) for booking in calendar.between()] == [("hiring plans", at(11))]


@pytest.mark.parametrize(
    ("answer", "intent", "title"),
    [
        ("[travel](topic) to [Edinburgh](place)", "out_of_scope", "travel to Edinburgh"),
        ("cancellation fees", "cancel_meeting", "cancellation fees"),
        ("the server outage", "share_bad_news", "the server outage"),
        ("[plans](topic) for [next month](time)", "inform", "plans for next month"),
        ("I want to go through his objectives", "inform", "his objectives"),
        ("lunch menus", "order_catering", "lunch menus"),
        ("it's about how I file expenses", "out_of_scope", "how I file expenses"),
        ("book me a taxi", "out_of_scope", None),
        ("what's on today", "list_meetings", None),
        ("my dad died", "share_bad_news", None),
        ("hmm, ok then", "inform", None),
    ],
)
def test_any_phrase_can_be_the_subject(chat, answer, intent, title):
    chat.say(UNTITLED, "schedule_meeting")
    chat.say(answer, intent)
    assert chat.slots.get("title") == title


@pytest.mark.parametrize(
    ("request_", "summary", "times"),
    [
        (
            "stick a catch-up with [Ben](person) in [tomorrow at 9](time)",
            "A catch-up with Ben",
            "09:00–10:00",
        ),
        ("1:1 with [Ben](person) [tomorrow at 9](time)", "A 1:1 with Ben", "09:00–10:00"),
        ("a 1-2-1 with [Ben](person) [tomorrow at 9](time)", "A 1-2-1 with Ben", "09:00–10:00"),
        (
            "a [lab](topic) sync with [Ben](person) [tomorrow at 9](time)",
            "A lab sync with Ben",
            "09:00–10:00",
        ),
        ("book a dentist appointment [tomorrow at 9](time)", "A dentist appointment", "09:00–10:00"),
        ("block [tomorrow from 3pm](time) onwards for exams", "A slot for exams", "15:00–18:00"),
        ("an interview with [Ben](person) [tomorrow at 9](time)", "An interview with Ben", "09:00–10:00"),
        ("lunch with [Ben](person) [tomorrow at 1](time)", "A lunch with Ben", "13:00–14:00"),
        ("block out [tomorrow 1 to 5](time) for travel then", "A slot for travel", "13:00–17:00"),
        ("block [tomorrow morning](time) for [marking](topic)", "A slot for marking", "09:00–12:00"),
        ("I'm [out of office](topic) [all day tomorrow](time)", "A slot for out of office", "09:00–18:00"),
    ],
)
def test_nothing_already_said_is_asked_for(chat, request_, summary, times):
    reply = chat.say(request_, "schedule_meeting")
    assert reply.startswith(f"{summary} on ") and reply.endswith(f"{times}. Shall I book it?")


def test_a_title_alone_names_a_booking(chat, booked):
    chat.say(REQUEST, "schedule_meeting")
    chat.say("yes")
    assert "with Anna and Mei about the budget" in chat.say(
        "add [Mei](person) to [budget](topic)", "edit_meeting"
    )


def test_whoever_it_is_with_is_no_subject(chat):
    assert "about?" in chat.say("set up a call with [the client](topic)", "schedule_meeting")
    assert chat.slots["people"] == ["the client"]
