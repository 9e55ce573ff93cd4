"""Corrections, references and interruptions, given messages that are already parsed."""

from datetime import timedelta

import pytest

pytest.importorskip("rasa_sdk")

from bot_example.actions.bookings import Booking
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


@pytest.mark.parametrize(
    ("answer", "intent", "count"),
    [
        ("great, thanks", "thank", 1),
        ("That's lovely, thank you!", "thank", 1),
        ("looks good, bye", "goodbye", 1),
        ("brilliant", "share_good_news", 1),
        ("ok thanks anyway", "thank", 0),
        ("no thanks", "deny", 0),
        ("yes, and make it snappier", "affirm", 0),
        ("yes and what else is on", "list_meetings", 0),
    ],
)
def test_approval_is_a_yes_unless_more_is_asked(chat, calendar, answer, intent, count):
    chat.say(REQUEST, "schedule_meeting")
    chat.say(answer, intent)
    assert len(calendar.between()) == count


@pytest.mark.parametrize(
    "change", ["make it a full hour", "give it another 30 mins", "have it finish at 10", "make it 1h"]
)
def test_a_change_that_comes_with_a_yes_is_made(chat, calendar, booked, change):
    chat.say("add [Ben](person) to the [budget](topic) meeting", "edit_meeting")
    assert "09:00–10:00" in chat.say(f"yes, and {change}", "affirm")
    chat.say("yes")
    assert (calendar.between()[0].people, calendar.between()[0].end) == (("Anna", "Ben"), at(10))


def test_a_request_that_comes_with_a_yes_is_taken_next(chat, calendar, booked):
    chat.say(REQUEST, "schedule_meeting")
    assert "Shall I cancel the talk" in chat.say("great, and cancel my [3pm](time)", "cancel_meeting")
    chat.say("yes")
    assert [booking.start for booking in calendar.between()] == [at(9), at(11)]


@pytest.mark.parametrize(
    ("correction", "times"),
    [
        ("no, start it 15 minutes earlier instead, 2:45 to 3:30", "14:45–15:30"),
        ("an hour later, at 6", "18:00–19:00"),
        ("no, 15 minutes earlier instead", "14:45–15:45"),
        ("a week later at 2", "14:00–15:00"),
    ],
)
def test_a_stated_time_beats_a_shift(chat, booked, correction, times):
    chat.say("move the talk to [5](time)", "move_meeting")
    assert chat.say(correction).endswith(f"{times}?")


@pytest.mark.parametrize(
    ("message", "intent", "expected"),
    [
        ("[Ben's](person) on holiday, drop him", "edit_meeting", "A slot for exams"),
        ("it's on [Teams](topic)", "inform", "11:00–12:00 (Teams)"),
        ("can we do a bit later", "inform", "What time on"),
        ("between 2 and 4, half an hour", "inform", "14:00–14:30"),
    ],
)
def test_everyday_corrections(chat, message, intent, expected):
    chat.say(REQUEST, "schedule_meeting")
    assert expected in chat.say(message, intent)


def test_a_time_after_a_look_at_one_day_is_on_that_day(chat):
    chat.say("meet [Ben](person) about [exams](topic)", "schedule_meeting")
    chat.say("what's [tomorrow](time) like?", "list_meetings")
    assert "11:00–12:00. Shall I book it?" in chat.say("[11](time) then")


@pytest.mark.parametrize(
    ("message", "intent", "weeks"),
    [
        ("book the same again [next week](time)", "schedule_meeting", [0, 1]),
        ("move it to the same time [next week](time)", "move_meeting", [1]),
    ],
)
def test_same_time_next_week(chat, calendar, message, intent, weeks):
    chat.say(REQUEST, "schedule_meeting")
    chat.say("yes")
    chat.say(message, intent)
    chat.say("yes")
    expected = [(at(11) + timedelta(weeks=count), "exams", ("Ben",)) for count in weeks]
    assert [(booking.start, booking.title, booking.people) for booking in calendar.between()] == expected


def test_a_diet_adds_to_the_order(chat, booked):
    chat.say("order [wraps](cuisine) for the talk", "order_catering")
    assert "wraps (with vegan options) for 5" in chat.say("[5](headcount), two of them [vegan](cuisine)")


def test_a_clue_is_tried_on_the_last_list_first(chat, calendar, booked):
    calendar.save(Booking("meeting", "later", at(9) + timedelta(days=1), at(10) + timedelta(days=1)))
    chat.say("what's on [tomorrow](time)?", "list_meetings")
    assert "Shall I cancel the meeting with Anna" in chat.say(
        "cancel the [9 o'clock](time)", "cancel_meeting"
    )


def test_the_verb_is_no_clue(chat, calendar, booked):
    calendar.save(Booking("meeting", "office move", at(12), at(13)))
    assert "Shall I move the meeting with Anna" in chat.say("move the budget to [10](time)", "move_meeting")


def test_a_second_booking_is_on_the_same_day(chat, calendar):
    chat.say(f"book a {REQUEST}, then another with [Mei](person) [at 2](time)", "schedule_meeting")
    chat.say("yes")
    chat.say("marks")
    chat.say("yes")
    assert [booking.start for booking in calendar.between()] == [at(11), at(14)]


@pytest.mark.parametrize("reason", ["I have [the dentist](topic) then", "I must do [the budget](topic) then"])
def test_the_reason_for_cancelling_names_no_booking(chat, booked, reason):
    chat.say(REQUEST, "schedule_meeting")
    chat.say("yes")
    assert "Shall I cancel the meeting with Ben" in chat.say(f"{reason}. cancel that", "cancel_meeting")
