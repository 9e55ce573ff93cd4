"""The actions, given messages that are already parsed."""

import re
from datetime import timedelta

import pytest

pytest.importorskip("rasa_sdk")


from bot_example.actions.agenda import ExportCalendar, ListMeetings
from bot_example.actions.bookings import Booking
from bot_example.actions.message import Message
from bot_example.actions.small_talk import is_answer
from tests.bot_example.chat import at, parse


def test_a_meeting_is_saved_only_once_confirmed(chat, calendar):
    assert "Who" in chat.say("book a meeting", "schedule_meeting")
    assert "about" in chat.say("anna, Ben and my supervisor")
    assert "When" in chat.say("Friday's exam")
    assert "What time" in chat.say("tomorrow")
    assert "15:00–16:00. Shall I book it?" in chat.say("3")
    assert "16:00–17:00" in chat.say("yes but at 4", "affirm")
    assert calendar.between() == []
    chat.say("yes")
    (saved,) = calendar.between()
    assert (saved.people, saved.title, saved.start) == (
        ("Anna", "Ben", "your supervisor"),
        "Friday's exam",
        at(16),
    )


@pytest.mark.parametrize(
    ("answer", "name"), [("yes", "Priya"), ("no", "Pryia"), ("[Maria](person)", "Maria")]
)
def test_a_mistyped_attendee_gets_a_suggestion(chat, answer, name):
    assert "Did you mean Priya?" in chat.say("meet [Pryia](person)", "schedule_meeting")
    chat.say(answer)
    assert chat.slots["people"] == [name]


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("tomorrow morning", "09:30–10:30"),
        ("tomorrow at 3", 'clashes with the talk "Knots"'),
        ("tomorrow at 3", "16:00–17:00. Shall I"),
        ("yesterday at 3", "already passed"),
        ("today at 00:00", "already passed"),
        ("on 30 February", "There is no 30 February"),
    ],
)
def test_times_are_checked(chat, booked, when, expected):
    assert expected in chat.say(f"meet [Ben](person) about [exams](topic) {when}", "schedule_meeting")


def test_what_the_extractor_missed_is_still_heard(chat):
    reply = chat.say(
        "meet with [Ben](person), Zoe and anna about lab space tomorrow at 3", "schedule_meeting"
    )
    assert "A meeting with Ben, Anna and Zoe about lab space on" in reply
    assert "with Anna and Zoe about" in chat.say("remove [Ben](person)", "cancel_meeting")
    assert "11:00–12:00" in chat.say("no, 11")


def test_cancel_is_never_a_title(chat):
    chat.say("meet [Ben](person)", "schedule_meeting")
    assert "unchanged" in chat.say("cancel")


def test_a_time_taken_while_confirming_is_not_booked(chat, calendar):
    chat.say("meet [Ben](person) about [exams](topic) tomorrow at 3", "schedule_meeting")
    calendar.save(Booking("meeting", "other", at(15), at(16)))
    assert "clashes" in chat.say("yes")
    assert len(calendar.between()) == 1


def test_saying_no_twice_drops_the_draft(chat, calendar):
    chat.say("meet [Ben](person) about [exams](topic) tomorrow at 3", "schedule_meeting")
    assert "What should I change?" in chat.say("no")
    assert "unchanged" in chat.say("no")
    assert calendar.between() == []


def test_a_talk_needs_a_known_room(chat, calendar):
    request = 'book "3 May Problems" by [Dr Novak](person) in [room 7](place) tomorrow at 11'
    assert "don't know the room" in chat.say(request, "book_talk")
    chat.say("nother")
    chat.say("yes")
    (talk,) = calendar.between()
    assert (talk.title, talk.people, talk.place) == ("3 May Problems", ("Dr Novak",), "Noether Room")
    assert talk.start == at(11)


@pytest.mark.parametrize(
    ("request_", "start"),
    [
        ("move my meeting with [Anna](person) to 4", at(16)),
        ("move my 9am to quarter to 12", at(11, 45)),
        ("move the budget meeting from 9 to 10", at(10)),
        ("push the [budget](topic) meeting back an hour", at(10)),
        ("postpone the budget meeting by a week", at(9) + timedelta(weeks=1)),
    ],
)
def test_a_move_keeps_what_was_not_said(chat, calendar, booked, request_, start):
    chat.say(request_, "move_meeting")
    chat.say("yes")
    (moved,) = (booking for booking in calendar.between() if booking.kind == "meeting")
    assert (moved.start, moved.end) == (start, start + timedelta(minutes=30))


def test_the_new_time_waits_while_the_user_chooses(chat, booked):
    assert "Which one" in chat.say("move it to noon", "move_meeting")
    assert re.search("Knots.*12:00–13:00", chat.say("the second one"))


@pytest.mark.parametrize(
    ("answer", "intent", "left"), [("yes", "affirm", 1), ("don't cancel it", "affirm", 2)]
)
def test_cancelling(chat, calendar, booked, answer, intent, left):
    assert "Knots" in chat.say("cancel the talk", "cancel_meeting")
    chat.say(answer, intent)
    assert len(calendar.between()) == left


def test_cancelling_never_guesses(chat, calendar):
    assert "nothing in your calendar" in chat.say("cancel it", "cancel_meeting")
    calendar.save(Booking("meeting", "the budget", at(9), at(10), ("Anna",)))
    assert "can't find" in chat.say("cancel my meeting with [Ben](person)", "cancel_meeting")


def test_catering_goes_on_the_booking_last_spoken_of(chat, calendar, booked):
    chat.run(ListMeetings(), parse("when is the talk?", "list_meetings"))
    assert "how many" in chat.say("We want to eat [English](cuisine) food", "order_catering")
    assert "1 to 500" in chat.say("0")
    chat.say("twelve")
    chat.say("yes")
    assert "English food for 12" in chat.run(ListMeetings(), parse("what's on tomorrow?", "list_meetings"))
    assert [booking.headcount for booking in calendar.between()] == [None, 12]


def test_an_aside_leaves_the_form_as_it_was(chat, booked):
    chat.say("meet [Ben](person) about [exams](topic)", "schedule_meeting")
    reply = chat.say("what's on [tomorrow](time)?", "list_meetings")
    assert "Knots" in reply and reply.endswith("When should it be?")
    assert (chat.slots["people"], chat.slots["title"], chat.slots.get("day")) == (["Ben"], "exams", None)


def test_export(chat, calendar, booked):
    assert "2 bookings" in chat.run(ExportCalendar(), parse("export", "export_calendar"))
    assert calendar.path.with_suffix(".ics").read_bytes().count(b"BEGIN:VEVENT") == 2


@pytest.mark.parametrize(
    ("text", "intent", "answer"),
    [
        ("we moved the meeting to Friday", "move_meeting", True),
        ("a talk on knots", "book_talk", True),
        ("mostly algebra", "share_news", True),
        ("fine. Anyway, book a talk", "book_talk", False),
        ("could you move it to 4", "move_meeting", False),
        ("what's on tomorrow", "list_meetings", False),
    ],
)
def test_an_answer_is_told_from_a_request(text, intent, answer):
    assert is_answer(Message(text, intent, 0.6), "utter_follow_up") == answer
    assert not is_answer(Message(text, intent), "utter_greet")
