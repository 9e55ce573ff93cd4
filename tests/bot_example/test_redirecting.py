"""Getting out of the wrong form, and booking something again, given messages that are already parsed."""

from datetime import timedelta

import pytest

pytest.importorskip("rasa_sdk")

from tests.bot_example.chat import at

REQUEST = "meet [Ben](person) about [exams](topic) [tomorrow at 11 for 30 minutes](time)"
WEEK = timedelta(weeks=1)


def with_ben(calendar):
    return [(b.title, b.start, b.end) for b in calendar.between() if b.people == ("Ben",)]


@pytest.fixture
def exams(chat, booked):
    chat.say(REQUEST, "schedule_meeting")
    chat.say("yes")
    return ("exams", at(11), at(11, 30))


@pytest.mark.parametrize(
    ("message", "intent"),
    [
        ("put it in for [tomorrow at 1](time) instead", "move_meeting"),
        ("rebook it for [1pm](time)", "schedule_meeting"),
        ("reschedule the meeting with [Ben](person) for [1pm](time)", "move_meeting"),
        ("book the meeting with [Ben](person) again [tomorrow at 1](time)", "schedule_meeting"),
        ("[1pm](time) then", "inform"),
    ],
)
def test_what_was_just_cancelled_can_be_rebooked(chat, calendar, exams, message, intent):
    chat.say("cancel it", "cancel_meeting")
    chat.say("yes")
    chat.say(message, intent)
    chat.say("yes")
    assert with_ben(calendar) == [("exams", at(13), at(13, 30))]


@pytest.mark.parametrize(
    ("message", "intent", "expected"),
    [
        ("move the talk to [5](time) instead", "move_meeting", "Shall I move the talk"),
        ("move my [9am](time) to [10](time)", "move_meeting", "Shall I move the meeting with Anna"),
        ("book [Mei](person) [at 11](time) instead", "schedule_meeting", "What is the meeting about?"),
        ("book a meeting, make it [11](time)", "schedule_meeting", "Who is the meeting with?"),
    ],
)
def test_other_requests_borrow_nothing_from_a_cancellation(chat, exams, message, intent, expected):
    chat.say("cancel it", "cancel_meeting")
    chat.say("yes")
    assert expected in chat.say(message, intent)


@pytest.mark.parametrize("intent", ["move_meeting", "inform", "schedule_meeting"])
@pytest.mark.parametrize("message", ["and the same again [next week](time)", "copy it to [next week](time)"])
def test_the_same_again_is_a_copy(chat, calendar, exams, message, intent):
    chat.say(message, intent)
    chat.say("yes")
    assert with_ben(calendar) == [exams, ("exams", at(11) + WEEK, at(11, 30) + WEEK)]


def test_a_copy_of_a_talk_is_a_talk(chat, booked):
    assert 'A talk "Knots" by Elena' in chat.say("book the talk again [next week](time)", "schedule_meeting")


@pytest.mark.parametrize(
    ("message", "intent"),
    [
        ("no don't move it, I want another one [tomorrow at 1](time) as well", "move_meeting"),
        ("no don't move it, I want another", "deny"),
        ("keep that and add an extra one", "schedule_meeting"),
        ("that's not what I meant. Book it again", "inform"),
    ],
)
def test_a_move_can_become_a_copy(chat, calendar, exams, message, intent):
    chat.say("move it to [1](time)", "move_meeting")
    chat.say(message, intent)
    chat.say("yes")
    assert with_ben(calendar) == [exams, ("exams", at(13), at(13, 30))]


@pytest.mark.parametrize(
    ("message", "intent"),
    [
        ("none of those, book a 1:1 with [Mei](person)", "inform"),
        ("I don't want to move anything. [New](topic) meeting: 1:1 with [Mei](person)", "move_meeting"),
        ("you have it all backwards, I'm after a 1:1 with [Mei](person)", "schedule_meeting"),
    ],
)
def test_a_list_can_be_left_for_a_new_booking_at_that_time(chat, booked, message, intent):
    assert "Which one" in chat.say("put it in for [tomorrow at 1](time) instead", "move_meeting")
    reply = chat.say(message, intent)
    assert reply.startswith("A 1:1 with Mei") and "13:00–14:00" in reply


def test_a_new_booking_can_become_a_move(chat, calendar, booked):
    chat.say("[Anna](person) [tomorrow at 1](time)", "schedule_meeting")
    assert "13:00–13:30?" in chat.say("I don't want a new meeting, move the existing one", "move_meeting")
    assert "Back to" not in chat.say("yes")


@pytest.mark.parametrize(
    ("message", "intent", "expected"),
    [
        ("ok forget it. am I free [tomorrow](time)?", "check_availability", "You're free"),
        ("no, not a meeting. can you book me a taxi?", "out_of_scope", "utter_default"),
        ("not a meeting", "deny", "start again"),
        ("forget it, cancel the talk", "stop", "Shall I cancel the talk"),
        ("never mind, book a 1:1 with [Mei](person)", "schedule_meeting", "When should it be?"),
    ],
)
def test_a_dropped_draft_stays_dropped(chat, booked, message, intent, expected):
    chat.say(REQUEST, "schedule_meeting")
    assert expected in chat.say(message, intent)
    assert not chat.slots.get("parked") and chat.slots["title"] != "exams"


@pytest.mark.parametrize(
    ("message", "intent"),
    [
        ("scratch that, [tomorrow at 1](time)", "inform"),
        ("scrap that, move it to [1](time)", "move_meeting"),
        ("it's not a meeting, it's a 1:1", "inform"),
        ("I don't need a meeting room", "inform"),
        ("you misunderstood, move it to [1](time)", "move_meeting"),
        ("what's the weather like?", "out_of_scope"),
    ],
)
def test_a_correction_or_an_aside_keeps_the_draft(chat, message, intent):
    chat.say(REQUEST, "schedule_meeting")
    reply = chat.say(message, intent)
    assert "with Ben" in reply and reply.endswith("Shall I book it?")


def test_a_refusal_closes_a_form_that_has_only_a_time(chat):
    chat.say("I need a taxi [tomorrow at 6](time)", "schedule_meeting")
    assert chat.say("can you book me a taxi?", "out_of_scope") == "utter_default"


def test_a_form_that_gets_nowhere_lets_go(chat, booked):
    chat.say("reschedule", "move_meeting")
    replies = [chat.say("gah", "nlu_fallback") for _ in range(3)]
    assert "Which one" in replies[1] and "start again" in replies[2] and not chat.submit


def test_a_meeting_that_is_not_happening_is_offered_for_cancelling(chat, booked):
    reply = chat.say("[Anna](person) is off sick so our meeting isn't happening")
    assert "Shall I cancel the meeting with Anna" in reply


@pytest.mark.parametrize(
    ("message", "kind"), [("it's not about exams, it's a 1:1", "1:1"), ("no, a vendor call", "vendor call")]
)
def test_the_subject_can_become_a_kind_of_meeting(chat, message, kind):
    chat.say(REQUEST, "schedule_meeting")
    assert chat.say(message).startswith(f"A {kind} with Ben")


def test_a_date_is_said_once(chat, booked):
    day = f"{at(9):%A}"
    assert chat.say("what's on [tomorrow](time)?", "list_meetings").count(day) == 1
    assert chat.say("move the talk to [5](time)", "move_meeting").count(day) == 1
    chat.say("stop", "stop")
    chat.say("a vendor call with [Ben](person) [in three days](time)", "schedule_meeting")
    assert chat.say("sorry, [tomorrow](time)").count(day) == 1
