"""Which bookings a message is about."""

import re
from collections.abc import Sequence
from datetime import datetime

from rapidfuzz import fuzz

from .bookings import Booking
from .directory import people_in
from .message import Message
from .subjects import OCCASIONS
from .times.phrase import TimeError
from .times.reading import When, read_time

_FILLER = set(
    "the a an my our of on in and for with about to meeting meetings talk one dr prof professor it is that "
    "this what when have can you please all me do at just need want "
    "move cancel delete change push add book same time".split()
)
_TALK = re.compile(r"\b(?:talks?|seminars?|lectures?|colloquium)\b", re.I)
_NOUN = f"{OCCASIONS}|meeting|talk|seminar|lecture|one|call|booking|appointment|block"
# "Friday's meeting with Anna and Ben about the budget", up to where the sentence moves on.
_REFERENCE = re.compile(
    r"(?:\b(?:the|my|our|that|this)|\b(?!let|it|that)\w+['’]s) "
    r"(?:(?!(?:to|for|of|from|on|in|the|my) )\S+ ){0,4}?"
    rf"(?:{_NOUN}|\d\d?(?::\d\d)? ?[ap]m)\b(?: (?:{_NOUN})\b)?"
    r"(?: (?:with|about|on|at|by|I|tomorrow|today|next|this)\b.*?"
    r"(?= (?:to|until|into|in|so|is|should|needs?|as well|too|please|instead|for|an?|\d+ (?:min|hour)\w*)\b"
    r"| and (?:make|add|move|put|change|invite)\b|[,;?!]|\.(?!\d)|$))?",
    re.I,
)
MIN_WORD_SIMILARITY = 80


def reference(message: Message) -> tuple[int, int] | None:
    """The span of the words that name a booking."""
    spans = [match.span() for match in _REFERENCE.finditer(message.text)]
    spans += [(entity.start, entity.end) for entity in message.entities if entity.kind == "ordinal"]
    return min(spans, default=None)


def fitting(bookings: Sequence[Booking], message: Message, now: datetime) -> list[Booking] | None:
    """As ``matching``, but "my Friday meeting" may be today's, or on a later Friday than the first."""
    text, found = message.without("topic", "place", "headcount", "cuisine"), None
    try:
        for near in (None, *sorted({(booking.start.date(),) * 2 for booking in bookings})):
            if (found := matching(bookings, message, read_time(text, now, near))) != []:
                break
    except TimeError:
        return []
    return found


def matching(bookings: Sequence[Booking], message: Message, when: When) -> list[Booking] | None:
    """The bookings that fit every clue, or None if the message has no clue."""
    names = [*message.values("person"), *people_in(message.text), *message.values("topic")]
    clues = [words for name in names if (words := _words(name))]
    found = [b for b in bookings if _is_at(b, when) and all(_shared(words, b) for words in clues)]
    # The extractor can miss a name, so any word of the message may tell the rest apart.
    scores = [_shared(_words(message.without("time", "cuisine")), booking) for booking in found]
    found = [booking for booking, score in zip(found, scores, strict=True) if score == max(scores)]
    if _TALK.search(message.text) and not (clues or any(scores) or "meeting" in message.text.lower()):
        return [booking for booking in found if booking.kind == "talk"]
    return found if clues or any(scores) or when.days or when.clock or when.part else None


def titled(bookings: Sequence[Booking], text: str) -> list[Booking]:
    """Those whose whole title is in the text, as in "add Ben to onboarding"."""
    return [booking for booking in bookings if set() < _words(booking.title) <= _words(text)]


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]{2,}", text.lower())) - _FILLER


def _shared(words: set[str], booking: Booking) -> int:
    known = _words(" ".join([booking.title, *booking.people]))
    return sum(any(fuzz.ratio(word, other) >= MIN_WORD_SIMILARITY for other in known) for word in words)


def _is_at(booking: Booking, when: When) -> bool:
    start, end = booking.start, booking.end
    if when.days and not when.days[0] <= start.date() <= when.days[1]:
        return False
    if when.clock and when.duration:
        asked = datetime.combine(start, when.clock)
        return start < asked + when.duration and asked < end
    if when.clock:
        return start <= datetime.combine(start, when.clock) < end
    return not when.part or (start.hour < 12) == (when.part[0].hour < 12)
