"""Reading the day."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from .phrase import Phrase, TimeError

Days = tuple[date, date]  # the first and the last, which are the same unless a week or a month was named

MONTHS = "January February March April May June July August September October November December".split()
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
# A date with no year that was this recent is a slip, and doesn't mean next year.
RECENT = timedelta(days=31)

_MONTH = rf"(?P<month>{'|'.join(f'{name}|{name[:3]}' for name in MONTHS).lower()}|sept)"
_WEEKDAY = rf"(?P<weekday>{'|'.join(f'{name}s?|{name[:3]}' for name in WEEKDAYS).lower()}|tues|weds|thurs?)"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?:,? (?P<year>(?:19|20)\d\d|next year))?"
_DATES = (
    r"(?P<year>(?:19|20)\d\d)-(?P<month>\d\d?)-(?P<day>\d\d?)",
    r"(?P<day>\d\d?)[/.-](?P<month>\d\d?)[/.-](?P<year>(?:19|20)?\d\d)",
    r"(?P<day>\d\d?)/(?P<month>\d\d?)",
    rf"(?<!at ){_DAY} ?(?:of )?{_MONTH}{_YEAR}",
    rf"{_MONTH}\.? (?:the )?{_DAY}(?![:.]\d| ?[ap]m){_YEAR}",
)
_TOMORROW = r"tomm?orr?ow|tmrw?|tomoz"
_COUNT = r"(?P<count>\d{1,3}|an?|a couple of) (?P<unit>day|week|fortnight|month)s?'?"
_WEEKS_AHEAD = {"this": 0, "next": 1, "last": -1, "following": 1}


def read_days(phrase: Phrase, today: date, known: Days | None = None) -> Days | None:
    """``known`` is the day or week under discussion, which a bare "Tuesday" or "the 5th" stays close to."""
    offset = phrase.take(rf"in {_COUNT}(?: time)?") or phrase.take(rf"{_COUNT} (?:from|on|after)(?: now)?")
    week = _read_week(phrase, today)
    weekday = phrase.take(rf"(?:(?P<which>this|next|last) )?{_WEEKDAY}(?P<week> week)?")
    day = _read_date(phrase, today, known) or _read_near_day(phrase, today)
    if day and weekday and day.weekday() != _index(WEEKDAYS, weekday["weekday"]):
        named = WEEKDAYS[_index(WEEKDAYS, weekday["weekday"])]
        raise TimeError(f"{day.day} {MONTHS[day.month - 1]} is a {WEEKDAYS[day.weekday()]}, not a {named}.")
    if weekday and not day:
        if offset and offset[0].startswith("in"):  # "Friday in two weeks"
            week, offset = _week_of(today + _length(offset)), None
        day = _named_weekday(weekday, today, week or (None if weekday["which"] or offset else known))
    if offset:
        day = (day or today) + _length(offset)
    return (day, day) if day else week or _read_month(phrase, today)


def _index(names: list[str], word: str) -> int:
    return [name[:3].lower() for name in names].index(word[:3])


def _length(match: re.Match[str]) -> relativedelta:
    count = {"a": 1, "an": 1, "a couple of": 2}.get(match["count"]) or int(match["count"])
    if match["unit"] == "month":
        return relativedelta(months=count)
    return relativedelta(days=count * {"day": 1, "week": 7, "fortnight": 14}[match["unit"]])


def _week_of(day: date) -> Days:
    monday = day - timedelta(days=day.weekday())
    return monday, monday + timedelta(days=6)


def _read_week(phrase: Phrase, today: date) -> Days | None:
    if phrase.take("week after next"):
        return _week_of(today + timedelta(weeks=2))
    if match := phrase.take(r"(this|next|last|following) week(end)?|the week(end)"):
        monday, sunday = _week_of(today + timedelta(weeks=_WEEKS_AHEAD[match[1] or "this"]))
        return (sunday - timedelta(days=1) if match[2] or match[3] else monday), sunday
    return None


def _read_month(phrase: Phrase, today: date) -> Days | None:
    if match := phrase.take("(this|next) month"):
        first = today + relativedelta(day=1, months=int(match[1] == "next"))
    elif match := phrase.take(rf"(?:in|for|during) {_MONTH}"):
        month = _index(MONTHS, match["month"]) + 1
        first = date(today.year + (month < today.month), month, 1)
    else:
        return None
    return first, first + relativedelta(day=31)


def _read_near_day(phrase: Phrase, today: date) -> date | None:
    for pattern, days in ((f"day after (?:{_TOMORROW})", 2), (_TOMORROW, 1), ("yesterday", -1)):
        if phrase.take(pattern):
            return today + timedelta(days=days)
    # "Tonight" and "morning" stay in the phrase, since they also give the time of day.
    named = phrase.take("today|this(?= morning| afternoon| evening| lunchtime)") or "tonight" in phrase.rest
    return today if named else None


def _named_weekday(match: re.Match[str], today: date, near: Days | None) -> date:
    """A bare "Friday" is the first one after today, and "next Friday" is the Friday of next week."""
    weekday = _index(WEEKDAYS, match["weekday"])
    ahead = (weekday - today.weekday()) % 7
    if near and near[0] != near[1]:
        first = max(near[0], today) if near[1] >= today and (near[1] - near[0]).days > 6 else near[0]
        day = first + timedelta(days=(weekday - first.weekday()) % 7)
    elif near:
        day = near[0] + timedelta(days=(weekday - near[0].weekday() + 3) % 7 - 3)
        day = max(day, today + timedelta(days=ahead))
    elif match["which"] == "next":
        day = _week_of(today)[0] + timedelta(days=7 + weekday)
    elif match["which"] == "last":
        day = today + timedelta(days=ahead - 7)
    else:
        day = today + timedelta(days=ahead if match["which"] else ahead or 7)
    return day + timedelta(weeks=bool(match["week"]))


def _read_date(phrase: Phrase, today: date, known: Days | None) -> date | None:
    if match := next(filter(None, map(phrase.take, _DATES)), None):
        day, month, year = int(match["day"]), match["month"], match.groupdict().get("year")
        month = int(month) if month.isdigit() else _index(MONTHS, month) + 1
        if month > 12 >= day:  # 12/25 can only be the American way round
            day, month = month, day
        if year:
            year = today.year + 1 if year == "next year" else int(year)
            return _date(year + 2000 * (year < 100), month, day)
        earliest = today - RECENT
        return _date(earliest.year + ((month, day) < (earliest.month, earliest.day)), month, day)
    if match := phrase.take(r"(\d{1,2})(?:st|nd|rd|th)(?! (?:thing|floor|year|meeting|talk))(?: of)?"):
        return _day_of_month(int(match[1]), _read_month(phrase, today), today, known)
    return None


def _day_of_month(day: int, month: Days | None, today: date, known: Days | None) -> date:
    if month:
        return _date(month[0].year, month[0].month, day)
    first = max(today, known[0].replace(day=1)) if known else today
    for months in range(3):
        with suppress(ValueError):
            if (found := (first + relativedelta(months=months)).replace(day=day)) >= first:
                return found
    raise TimeError(f"No month has a day {day}.")


def _date(year: int, month: int, day: int) -> date:
    if not 1 <= month <= 12:
        raise TimeError(f"There is no month {month}.")
    if not 1 <= day <= (length := monthrange(year, month)[1]):
        name = f"February {year}" if month == 2 else MONTHS[month - 1]
        raise TimeError(f"There is no {day} {MONTHS[month - 1]}: {name} has {length} days.")
    return date(year, month, day)
