from datetime import date, datetime, time, timedelta

import pytest

from bot_example.actions.times.phrase import TimeError
from bot_example.actions.times.reading import read_time

NOW = datetime(2027, 1, 13, 10, 20)  # a Wednesday


def table(text):
    return [tuple(map(str.strip, row.split("|"))) for row in text.strip().splitlines()]


@pytest.mark.parametrize(
    ("text", "day", "clock"),
    table("""
    next Friday at 3pm | 2027-01-22 | 15:00
    Friday at 3 | 2027-01-15 | 15:00
    fri 10 | 2027-01-15 | 10:00
    this Wednesday at 4.30 | 2027-01-13 | 16:30
    Wednesday | 2027-01-20 |
    next Monday, 9 a.m. | 2027-01-18 | 09:00
    Tuesday next week | 2027-01-19 |
    a week on Friday | 2027-01-22 |
    Friday week | 2027-01-22 |
    Friday in two weeks | 2027-01-29 |
    last Monday | 2027-01-11 |
    the day after tomorrow at noon | 2027-01-15 | 12:00
    tommorow at half past two | 2027-01-14 | 14:30
    3 tomorrow | 2027-01-14 | 15:00
    tonight at 8 | 2027-01-13 | 20:00
    tomorrow at 7 in the morning | 2027-01-14 | 07:00
    in three days | 2027-01-16 |
    in a fortnight | 2027-01-27 |
    in half an hour | 2027-01-13 | 10:50
    3 March at 11 | 2027-03-03 | 11:00
    March 3rd, 2028 at 14:15 | 2028-03-03 | 14:15
    the twenty-first of June | 2027-06-21 |
    at 3 March 5 | 2027-03-05 | 15:00
    Thursday 4 Feb 10am | 2027-02-04 | 10:00
    the 5th | 2027-02-05 |
    the 20th of next month | 2027-02-20 |
    3/4 | 2027-04-03 |
    11/25 | 2027-11-25 |
    3.4.2027 | 2027-04-03 |
    2027-02-01 09:00 | 2027-02-01 | 09:00
    5 January | 2027-01-05 |
    5 January next year | 2028-01-05 |
    1 November | 2027-11-01 |
    not Friday, Monday | 2027-01-18 |
    Monday instead of Friday | 2027-01-18 |
    the first Monday in February | 2027-02-01 |
    the last Friday of the month | 2027-01-29 |
    the Friday after next | 2027-01-29 |
    three weeks from today | 2027-02-03 |
    a week from tomorrow | 2027-01-21 |
    two days before Valentine's day | 2027-02-12 |
    Friday the 22nd | 2027-01-22 |
    Tuesday or Wednesday at 2 | 2027-01-19 | 14:00
    tomorrow at 3. Actually, Friday | 2027-01-15 | 15:00
    Monday is no good, Tuesday at 9 | 2027-01-19 | 09:00
    he's off Thursday, make it Friday | 2027-01-15 |
    I'm away on Thursday so Friday | 2027-01-15 |
    oh that's a Sunday, I meant Monday | 2027-01-18 |
    a 1:1 tomorrow | 2027-01-14 |
    the Thursday one | 2027-01-14 |
    at 3 | | 15:00
    at nine | | 09:00
    at 12 | | 12:00
    at 07:30 | | 07:30
    at 1530 | | 15:30
    330pm | | 15:30
    three thirty | | 15:30
    half 3 | | 15:30
    quarter to one | | 12:45
    ten to four | | 15:50
    twenty past 9 | | 09:20
    4 o'clock | | 16:00
    12am | | 00:00
    """),
)
def test_days_and_times(text, day, clock):
    when = read_time(text, NOW)
    assert when.days == ((date.fromisoformat(day),) * 2 if day else None)
    assert when.clock == (time.fromisoformat(clock) if clock else None)


@pytest.mark.parametrize(
    ("text", "clock", "minutes"),
    table("""
    from 2 to 4 | 14:00 | 120
    11-1pm | 11:00 | 120
    10 to 11 | 10:00 | 60
    between 9:30 and 10 | 09:30 | 30
    all day | 09:00 | 540
    30m at 2 | 14:00 | 30
    7pm till 9 | 19:00 | 120
    at 3 for an hour and a half | 15:00 | 90
    a 45-minute meeting at 10 | 10:00 | 45
    half an hour at 2pm | 14:00 | 30
    """),
)
def test_lengths(text, clock, minutes):
    when = read_time(text, NOW)
    assert (when.clock, when.duration) == (time.fromisoformat(clock), timedelta(minutes=int(minutes)))


@pytest.mark.parametrize(
    ("text", "minutes"),
    [("an hour later", 60), ("back 15 minutes", 15), ("forward by a day", -1440), ("by a week", 10080)],
)
def test_shifts(text, minutes):
    assert read_time(text, NOW).shift == timedelta(minutes=minutes)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    table("""
    early next week | 2027-01-18 | 2027-01-20
    the rest of the week | 2027-01-13 | 2027-01-17
    the next three days | 2027-01-14 | 2027-01-16
    the week of 8 February | 2027-02-08 | 2027-02-14
    the week after next | 2027-01-25 | 2027-01-31
    in May | 2027-05-01 | 2027-05-31
    """),
)
def test_periods(text, first, last):
    assert read_time(text, NOW).days == (date.fromisoformat(first), date.fromisoformat(last))


@pytest.mark.parametrize("today", [16, 17])
@pytest.mark.parametrize(
    "text",
    [
        "this week",
        "next week",
        "what's my week looking like next week",
        "the week ahead",
        "the rest of the week",
        "no I mean this coming week, starting Monday the 18th",
        "w/c 18 Jan",
    ],
)
def test_at_a_weekend_the_week_is_the_coming_one(text, today):
    assert read_time(text, datetime(2027, 1, today)).days == (date(2027, 1, 18), date(2027, 1, 24))


def test_a_part_of_the_day_is_a_window():
    when = read_time("tomorrow morning", NOW)
    assert (when.days[0], when.clock, when.part) == (date(2027, 1, 14), None, (time(9), time(12)))


def test_a_weekday_stays_near_what_is_being_discussed():
    next_week = read_time("next week", NOW).days
    assert next_week == (date(2027, 1, 18), date(2027, 1, 24))
    assert read_time("Friday", NOW, next_week).days[0] == date(2027, 1, 22)
    assert read_time("Thursday", NOW, (date(2027, 3, 5),) * 2).days[0] == date(2027, 3, 4)


def test_some_days_count_from_the_one_being_discussed():
    friday = (date(2027, 3, 5),) * 2
    assert read_time("how about the Monday after?", NOW, friday).days[0] == date(2027, 3, 8)
    assert read_time("the day after", NOW, friday).days[0] == date(2027, 3, 6)
    assert read_time("the following week", NOW, friday).days[0] == date(2027, 3, 12)


def test_a_number_alone_is_an_hour_only_when_one_was_asked_for():
    assert not read_time("4", NOW)
    assert read_time("4", NOW, bare=True).clock == time(16)


@pytest.mark.parametrize(
    "text",
    ["", "good morning", "for 6 people", "I may come", "the last one", "chapter 3", "but first, the budget"],
)
def test_no_time(text):
    assert not read_time(text, NOW)


@pytest.mark.parametrize(
    ("text", "reason"),
    table("""
    30 February | has 28 days
    29 Feb 2027 | has 28 days
    31/4 | has 30 days
    14/14 | no month 14
    the 32nd | No month has
    Monday 15 January | is a Friday, not a Monday
    at 25:00 | isn't a time
    3:75pm | isn't a time
    4pm to 2pm | end before it starts
    """),
)
def test_impossible_times(text, reason):
    with pytest.raises(TimeError, match=reason):
        read_time(text, NOW)
