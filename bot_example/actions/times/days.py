"""Reading the day. The library reads dates; this adds British usage, and what depends on the conversation."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from .phrase import Phrase, TimeError
from .recogniser import Days, mentions

MONTHS = "January February March April May June July August September October November December".split()
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
SATURDAY = 5
# A date with no year that was this recent is a slip, and doesn't mean next year.
RECENT = timedelta(days=31)

_NAMES = "|".join(f"{name}s?|{name[:3]}" for name in WEEKDAYS).lower()
_WEEKDAY = (
    rf"(?:(?P<which>this|next|last) )?(?P<weekday>{_NAMES}|tues|weds|thurs?)(?P<week> week| after next)?"
)
_NTH_WEEKDAY = re.compile(rf"\b(?:\d(?:st|nd|rd|th)|last) (?:{_NAMES}) (?:of|in) ")
_NUMERIC = (
    r"(?P<day>\d\d?)[/.-](?P<month>\d\d?)[/.-](?P<year>(?:19|20)?\d\d)",
    r"(?P<day>\d\d?)/(?P<month>\d\d?)(?P<year>)",
)
_COUNT = r"(?P<count>\d{1,3}|an?|a couple of) (?P<unit>day|week|fortnight|month)s?'?"


def read_days(phrase: Phrase, today: date, known: Days | None = None) -> Days | None:
    """``known`` is the day or week under discussion, which a bare "Tuesday" or "the 5th" stays close to."""
    phrase.rest = re.sub(r"\b(?:tomm?orr?ow|tmrw?|tomoz)\b", "tomorrow", phrase.rest)
    if phrase.take("week,? (?:starting|beginning|commencing)|w/c") and (first := read_days(phrase, today)):
        return first[0], first[0] + timedelta(days=6)
    phrase.rest = _plain_weeks(phrase.rest, today)
    offset = phrase.take(rf"in {_COUNT}(?: time)?") or phrase.take(
        rf"{_COUNT} (?:from|on|after|before)(?: now)?"
    )
    weekday = None if _NTH_WEEKDAY.search(phrase.rest) else phrase.take(_WEEKDAY)
    if weekday and known and phrase.take(r"(?<=~  )after(?: that)?(?=\W*$| at )"):  # "the Monday after"
        return _only(known[1] + timedelta(days=(_weekday(weekday) - known[1].weekday()) % 7 or 7))
    while weekday and phrase.take(_WEEKDAY):  # The first of "Tuesday or Wednesday" will do.
        pass
    days = _read_numeric(phrase, today) or _read_onward(phrase, today, known) or _read_named(phrase, today)
    if not days or days[0] != days[1]:
        days = _read_day_of_month(phrase, today, days or known) or days
    if weekday and days and days[0] == days[1]:
        if (day := days[0]).weekday() != (named := _weekday(weekday)):
            truth = f"{day.day} {MONTHS[day.month - 1]} is a {WEEKDAYS[day.weekday()]}"
            raise TimeError(f"{truth}, not a {WEEKDAYS[named]}.")
    elif weekday:
        if offset and offset[0].startswith("in"):  # "Friday in two weeks"
            days, offset = _week_of(today + _length(offset)), None
        near = days or (None if weekday["which"] or weekday["week"] or offset else known)
        days = _only(_named_weekday(weekday, today, near))
    return _only((days[0] if days else today) + _length(offset)) if offset else days


def _plain_weeks(text: str, today: date) -> str:
    """At a weekend the working week is over, so "this week" and "next week" are both the coming one."""
    own = r"\b(?:(?:this|the) (?:up)?coming week|the week ahead|(?:this|the|my) week)\b(?! of| after)"
    if "next week" in text:  # "what's my week like next week?"
        return re.sub(r"\b(?:the|my) week\b(?! of| after)", "it", text)
    if today.weekday() >= SATURDAY:
        return re.sub(own, "next week", re.sub(r"\brest of (?=the week|this week|my week)", "", text))
    return re.sub(r"\b(?:(?:this|the) (?:up)?coming week|the week ahead)\b", "the next 7 days", text)


def _only(day: date) -> Days:
    return day, day


def _weekday(match: re.Match[str]) -> int:
    return [name[:3].lower() for name in WEEKDAYS].index(match["weekday"][:3])


def _length(match: re.Match[str]) -> relativedelta:
    count = {"a": 1, "an": 1, "a couple of": 2}.get(match["count"]) or int(match["count"])
    count *= -1 if match[0].endswith("before") else 1
    if match["unit"] == "month":
        return relativedelta(months=count)
    return relativedelta(days=count * {"day": 1, "week": 7, "fortnight": 14}[match["unit"]])


def _week_of(day: date) -> Days:
    monday = day - timedelta(days=day.weekday())
    return monday, monday + timedelta(days=6)


def _read_onward(phrase: Phrase, today: date, known: Days | None) -> Days | None:
    """The days that count from the one under discussion."""
    if phrase.take("week after next"):
        return _week_of(today + timedelta(weeks=2))
    if known and phrase.take("(?:that|same) day"):
        return known
    if phrase.take("(?:following|next) day|day after(?! tomorrow)"):
        return _only((known[0] if known else today) + timedelta(days=1))
    if phrase.take("following week|week after"):
        first, last = known or _week_of(today)
        # With a weekday, as in "Tuesday the week after", it is the whole week.
        first, last = _week_of(first) if "~" in phrase.rest.replace("~", "", 1) else (first, last)
        return first + timedelta(weeks=1), last + timedelta(weeks=1)
    return None


def _read_named(phrase: Phrase, today: date) -> Days | None:
    # "Tonight" and "morning" stay in the phrase, since they also give the time of day.
    if phrase.take("this(?= morning| afternoon| evening| lunchtime)") or "tonight" in phrase.rest:
        return _only(today)
    phrase.rest = re.sub(
        r"(?<=day )of th(?:e|is) month", f"of {MONTHS[today.month - 1].lower()}", phrase.rest
    )
    text = re.sub(r"\bat \d\d?\b", lambda hour: "_" * len(hour[0]), phrase.rest)  # as in "at 3 March 5"
    next_year = phrase.take("next year")
    found = list(mentions(text.replace("next year", ""), today))
    if not found:
        return None
    mention = max(found, key=lambda mention: len(mention.text))
    phrase.take(re.escape(mention.text))
    if mention.days[0] == mention.days[1] and (
        match := re.fullmatch(r"(\w{4})-(\d\d)-(\d\d)", mention.timex)
    ):
        year = today.year + 1 if next_year else int(match[1].replace("X", "0"))
        return _only(_date(year, int(match[2]), int(match[3]), today))
    return mention.days


def _read_numeric(phrase: Phrase, today: date) -> Days | None:
    """The library knows only the American order."""
    if not (match := next(filter(None, map(phrase.take, _NUMERIC)), None)):
        return None
    day, month, year = int(match["day"]), int(match["month"]), int(match["year"] or 0)
    if month > 12 >= day:  # 12/25 can only be the American way round
        day, month = month, day
    return _only(_date(year + 2000 * (0 < year < 100), month, day, today))


def _read_day_of_month(phrase: Phrase, today: date, near: Days | None) -> Days | None:
    # With no "the", "first" and "second" are seldom dates.
    ordinal = r"(?:(?<=the )|^(?=\w+$)|(?!1st|2nd))(\d{1,2})(?:st|nd|rd|th)"
    if not (match := phrase.take(rf"{ordinal}(?!,? (?:thing|floor|year|meeting|talk|avail|free))")):
        return None
    first = max(today, near[0].replace(day=1)) if near else today
    for months in range(3):
        with suppress(ValueError):
            if (found := (first + relativedelta(months=months)).replace(day=int(match[1]))) >= first:
                return _only(found)
    raise TimeError(f"No month has a day {match[1]}.")


def _named_weekday(match: re.Match[str], today: date, near: Days | None) -> date:
    """A bare "Friday" is the first one after today, and "next Friday" is the Friday of next week."""
    weekday = _weekday(match)
    ahead = (weekday - today.weekday()) % 7
    if near and near[0] != near[1]:
        first = max(near[0], today) if near[1] >= today and (near[1] - near[0]).days > 6 else near[0]
        day = first + timedelta(days=(weekday - first.weekday()) % 7)
    elif near:
        day = max(_week_of(near[0])[0] + timedelta(days=weekday), today + timedelta(days=ahead))
    elif match["which"] == "next" or match["week"] == " after next":
        day = _week_of(today)[0] + timedelta(days=7 + weekday)
    elif match["which"] == "last":
        day = today + timedelta(days=ahead - 7)
    else:
        day = today + timedelta(days=ahead if match["which"] else ahead or 7)
    return day + timedelta(weeks=bool(match["week"]))


def _date(year: int, month: int, day: int, today: date) -> date:
    """Year 0 is the one that puts the date soonest, or only just past."""
    if not 1 <= month <= 12:
        raise TimeError(f"There is no month {month}.")
    earliest = today - RECENT
    year = year or earliest.year + ((month, day) < (earliest.month, earliest.day))
    if not 1 <= day <= (length := monthrange(year, month)[1]):
        name = f"February {year}" if month == 2 else MONTHS[month - 1]
        raise TimeError(f"There is no {day} {MONTHS[month - 1]}: {name} has {length} days.")
    return date(year, month, day)
