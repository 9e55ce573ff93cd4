"""Reading the time of day."""

import re
from datetime import time

from .phrase import GAP, Phrase, TimeError

Window = tuple[time, time]

WORKING_DAY: Window = (time(9), time(18))
PARTS_OF_DAY: dict[str, Window] = {
    "mid-?morning|late morning": (time(11), time(12)),
    "late afternoon|end of (?:the )?day": (time(16), time(18)),
    "morning|1st thing|before lunch": (time(9), time(12)),
    "afternoon|after lunch": (time(14), time(18)),
    "lunch ?time|(?:at|over) lunch": (time(12), time(14)),
    "evening|tonight|night|after work": (time(18), time(22)),
    "any ?time|whenever|asap|soon as (?:possible|you can)|earliest|1st (?:available|free)": WORKING_DAY,
}
# With no am or pm, 8 to 11 are in the morning and 12 to 7 are not.
FIRST_MORNING_HOUR = 8

_NOT_A_COUNT = r"(?![:./]?\d| (?:people|persons|guests|of us|min|hour|hr|day|week))"
_LEAD = r"(?:at|for|to|by|from|around|about|say|do|try|make (?:it|that)|the|my|@) ?"
_NAMED = {"noon": "12:00 pm", "midday": "12:00 pm", "midnight": "12:00 am"}


def _clock(name: str = "") -> str:
    return rf"(?P<hour{name}>\d\d?)(?:[:.](?P<minute{name}>\d\d))?(?: ?(?P<half{name}>am|pm))?"


def read_part_of_day(phrase: Phrase) -> Window | None:
    phrase.take("good (?:morning|afternoon|evening)|^morning[,!]")
    return next((window for words, window in PARTS_OF_DAY.items() if phrase.take(words)), None)


def read_end(phrase: Phrase) -> time | None:
    """As in "finish at 4" or "extend it to 4:30"."""
    lead = (
        r"(?:ends?|ending|finish(?:es|ing)?) (?:it )?(?:at|by)|(?:runs?|extend) (?:it |_+ )?(?:to|until|till)"
    )
    if not re.search(lead, phrase.rest):
        return None
    _spell_out(phrase)
    match = phrase.take(rf"(?:{lead}) {_clock()}{_NOT_A_COUNT}")
    return _time(match["hour"], match["minute"], match["half"], None) if match else None


def read_clock(phrase: Phrase, part: Window | None, *, bare: bool) -> tuple[time | None, time | None]:
    """The start, and the end if there is one. With ``bare``, a number on its own is an hour."""
    _spell_out(phrase)
    part = None if part == WORKING_DAY else part
    span = phrase.take(
        rf"(?:from |between )?{_clock()} ?(?:-|to|until|till?|and) ?{_clock('2')}{_NOT_A_COUNT}"
    )
    if span:
        end = _time(span["hour2"], span["minute2"], span["half2"], part)
        start = _time(span["hour"], span["minute"], span["half"] or span["half2"], part)
        if start > end and not span["half"] and span["half2"] and start.hour >= 12:  # 11-1pm
            start = start.replace(hour=start.hour - 12)
        if end <= start and not span["half2"] and end.hour < 12:  # 7pm to 9
            end = end.replace(hour=end.hour + 12)
        if end <= start:
            raise TimeError("That would end before it starts.")
        return start, end
    # "Friday 3" and "3 on Friday" need no "at".
    lead = "" if bare or part else rf"(?:{_LEAD}|{GAP}[ ,]+|(?=\d+ +(?:on +)?{GAP}))"
    patterns = (rf"(?=\d\d?(?:[:.]\d\d|\ ?[ap]m\b)){_clock()}", rf"{lead}{_clock()}{_NOT_A_COUNT}")
    match = next(filter(None, map(phrase.take, patterns)), None)
    return (_time(match["hour"], match["minute"], match["half"], part) if match else None), None


def _spell_out(phrase: Phrase) -> None:
    """Rewrite "quarter to 4", "noon", "3 30" and the like as digits with a colon."""

    def relative(match: re.Match[str]) -> str:
        minutes = {"half": 30, "quarter": 15}.get(match[1]) or int(match[1])
        hour = int(match[3])
        return f"{(hour - 1) or 12}:{60 - minutes:02}" if match[2] == "to" else f"{hour}:{minutes:02}"

    text = re.sub(r"\b(?:12 )?(noon|midday|midnight)\b", lambda match: _NAMED[match[1]], phrase.rest)
    text = re.sub(r"\b(?:all|whole|full|entire)[- ]day\b", "{:%H:%M}-{:%H:%M}".format(*WORKING_DAY), text)
    # "10 to 4" is 3:50, but "10 to 11" and "from 10 to 4" are spans.
    before = r"(?<!from )(?:20|25|10(?= to [3-9]\b(?! ?[ap]m))|5(?= to [1-5]\b))"
    amount = rf"half|quarter|[1-5]?\d(?= past| minutes)|{before}"
    text = re.sub(rf"(?<![:.])\b({amount})(?: minutes)? (past|to) (\d\d?)(?![\d:])", relative, text)
    text = re.sub(r"\bhalf (\d\d?)\b", r"\1:30", text)
    text = re.sub(r"\b(\d\d?) ?(?:o'? ?clock|-?ish)\b", r"\1:00", text)
    text = re.sub(r"\b(\d\d?)[ h-](00|15|30|45)(?= ?[ap]m\b|\b(?![:.]\d))(?! people)", r"\1:\2", text)
    phrase.rest = re.sub(r"(?:(?<=\bat )|^|\b(?=\d+ ?[ap]m))(\d\d?)([0-5]\d)(?!\d)", r"\1:\2", text)


def _time(hours: str, minutes: str | None, half: str | None, part: Window | None) -> time:
    hour, minute = int(hours), int(minutes or 0)
    if hour > 23 or minute > 59 or (half == "am" and hour > 12):
        raise TimeError(f"{hours}:{minute:02}{half or ''} isn't a time of day.")
    if half:
        hour = hour % 12 + 12 * (half == "pm")
    elif hour < 12 and not hours.startswith("0"):
        hour += 12 * (part[0].hour >= 12 if part else hour < FIRST_MORNING_HOUR)
    return time(hour, minute)
