"""Corrections, references and interruptions, given messages that are already parsed."""

import pytest

pytest.importorskip("rasa_sdk")

from tests.bot_example.chat import at

REQUEST = "meet [Ben](person) about [exams](topic) [tomorrow at 11](time)"


def titles(calendar):
    return [booking.title for booking in calendar.between()]


@pytest.mark.parametrize(
    ("answer", "title", "people", "clock"),
    [
        ("actually, make it [4](time)", None, ["Ben", "Anna"], "16:00"),
        ("Hmm, [Ben](person) is on leave. Just [Anna](person).", None, ["Anna"], "11:00"),
        ("lab space, and can we do [2pm](time)?", "lab space", ["Ben", "Anna"], "14:00"),
        ("[Mei's](person) viva", "Mei's viva", ["Ben", "Anna"], "11:00"),
        ("It's to discuss the lease", "the lease", ["Ben", "Anna"], "11:00"),
        ("[2pm](time) would be best", None, ["Ben", "Anna"], "14:00"),
        ("I don't know yet", "", ["Ben", "Anna"], "11:00"),
    ],
)
def test_a_correction_is_no_title(chat, answer, title, people, clock):
    chat.say("meet [Ben](person) and [Anna](person) [tomorrow at 11](time)", "schedule_meeting")
    chat.say(answer)
    assert (chat.slots.get("title"), chat.slots["people"], chat.slots["clock"]) == (title, people, clock)


def test_a_correction_is_read_back(chat):
    chat.say("meet [Ben](person) [tomorrow at 11](time)", "schedule_meeting")
    assert chat.say("sorry, I meant [Anna](person)").startswith("OK, with Anna.")


def test_a_correction_after_booking_changes_the_booking(chat, calendar):
    chat.say(REQUEST, "schedule_meeting")
    chat.say("yes")
    chat.say("actually make it [4](time), and add [Mei](person)")
    chat.say("yes")
    assert [(booking.start, booking.people) for booking in calendar.between()] == [(at(16), ("Ben", "Mei"))]


def test_cancel_that_means_the_last_thing_done(chat, calendar, booked):
    chat.say(REQUEST, "schedule_meeting")
    assert "unchanged" in chat.say("cancel that", "stop")
    chat.say(REQUEST, "schedule_meeting")
    chat.say("yes")
    assert "Shall I cancel the meeting with Ben" in chat.say("cancel that", "stop")
    chat.say("yes")
    chat.say("move the talk to [5](time)", "move_meeting")
    chat.say("yes")
    chat.say("cancel that", "stop")
    assert [booking.start for booking in calendar.between()] == [at(9), at(15)]


def test_positions_keep_to_the_list_that_was_shown(chat, calendar, booked):
    chat.say("what's on?", "list_meetings")
    chat.say("cancel the first one", "cancel_meeting")
    chat.say("yes")
    assert "can't find" in chat.say("cancel the first one", "cancel_meeting")
    chat.say("stop", "stop")
    assert titles(calendar) == ["Knots"]


def test_the_second_one_is_a_booking_or_a_free_time(chat, booked):
    chat.say("what's on?", "list_meetings")
    assert "Knots" in chat.say("cancel the second one", "cancel_meeting")
    assert "budget" in chat.say("no, the first one")
    chat.say("no")
    free = chat.say("when am I free [tomorrow](time)?", "check_availability")
    assert "09:30–15:00" in free and "16:00–18:00" in free
    assert "Who" in chat.say("the second one")
    assert chat.slots["clock"] == "16:00"


def test_an_interrupted_booking_is_taken_up_again(chat, calendar, booked):
    chat.say(REQUEST, "schedule_meeting")
    assert "Knots" in chat.say("first cancel the talk", "cancel_meeting")
    assert "Back to the new booking" in chat.say("yes")
    chat.say("yes")
    assert titles(calendar) == ["the budget", "exams"]


def test_never_mind_after_a_refusal_keeps_the_draft(chat):
    chat.say(REQUEST, "schedule_meeting")
    chat.say("order me a taxi", "out_of_scope")
    assert "Shall I book it?" in chat.say("never mind", "stop")
    assert "unchanged" in chat.say("never mind", "stop")


def test_a_reminder_is_declined_and_sets_no_length(chat, calendar):
    chat.say(REQUEST, "schedule_meeting")
    assert "can't send" in chat.say("yes, and remind me [two hours](time) before", "affirm")
    assert [booking.end for booking in calendar.between()] == [at(12)]


def test_two_requests_are_taken_in_turn(chat, calendar, booked):
    chat.say("move the talk to [5](time) and cancel the [budget](topic) meeting", "move_meeting")
    assert "Shall I cancel the meeting with Anna" in chat.say("yes")
    chat.say("yes")
    assert [booking.start for booking in calendar.between()] == [at(17)]


def test_food_waits_for_the_booking(chat, calendar):
    chat.say(f"{REQUEST} and order [pizza](cuisine) for [4](headcount)", "schedule_meeting")
    assert "pizza for 4" in chat.say("yes")
    chat.say("yes")
    chat.say("cancel the catering", "cancel_meeting")
    chat.say("yes")
    assert [(booking.title, booking.cuisine) for booking in calendar.between()] == [("exams", None)]


@pytest.mark.parametrize(
    ("request_", "intent", "detail", "value"),
    [
        ("add [Ben](person) to my meeting with [Anna](person)", "edit_meeting", "people", ("Anna", "Ben")),
        ("remove [Anna](person) from the [budget](topic) meeting", "cancel_meeting", "people", ()),
        ("put the [budget](topic) meeting in [noether](place)", "edit_meeting", "place", "Noether Room"),
        ("rename the [budget](topic) meeting to [costs](topic)", "edit_meeting", "title", "costs"),
        ("make the [budget](topic) meeting [15 minutes longer](time)", "edit_meeting", "end", at(9, 45)),
    ],
)
def test_editing(chat, calendar, booked, request_, intent, detail, value):
    chat.say(request_, intent)
    chat.say("yes")
    meeting, _ = calendar.between()
    assert (getattr(meeting, detail), meeting.start) == (value, at(9))


def test_a_cleared_day_can_be_restored(chat, calendar, booked):
    assert "all of these" in chat.say("clear [tomorrow](time)", "cancel_meeting")
    chat.say("yes")
    assert titles(calendar) == []
    chat.say("undo", "undo")
    assert titles(calendar) == ["the budget", "Knots"]


def test_a_meeting_can_be_set_beside_another(chat, booked):
    chat.say("[30 minutes](time) with [Mei](person) just before the talk", "schedule_meeting")
    assert "14:30–15:00" in chat.say("slides")


def test_the_other_one_is_not_the_one_proposed(chat, calendar, booked):
    assert "Which one" in chat.say("I have two meetings [tomorrow](time), drop one", "cancel_meeting")
    chat.say("2")
    assert "budget" in chat.say("Keep that one. Cancel the other.", "cancel_meeting")
    chat.say("yes")
    assert titles(calendar) == ["Knots"]


def test_a_free_time_that_the_user_asks_about_is_proposed(chat):
    chat.say(REQUEST, "schedule_meeting")
    assert "09:00–10:00. Shall I book it?" in chat.say("am I free [at 9](time)?", "check_availability")
