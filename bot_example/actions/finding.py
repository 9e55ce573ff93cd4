"""Which bookings a message is about."""

import re
from collections.abc import Sequence
from datetime import datetime

from rapidfuzz import fuzz

from .bookings import Booking
from .directory import people_in
from .message import Message
from .times.phrase import with_digits
from .times.reading import When

_FILLER = set("the a an my our of on in and for with about to meeting talk one dr prof professor".split())
_TALK = re.compile(r"\b(?:talks?|seminars?|lectures?|colloquium)\b", re.I)
_NUMBER = re.compile(
    r"\W*(?:\w+ )?(?:the |number |no\.? ?|#)?(\d{1,3})(?:st|nd|rd|th)?(?: 1)?(?: please)?\W*"
)
MIN_WORD_SIMILARITY = 75


def matching(bookings: Sequence[Booking], message: Message, when: When) -> list[Booking] | None:
    """The bookings that fit every clue, or None if the message has no clue."""
    names = [*message.values("person"), *people_in(message.text), *message.values("topic")]
    clues = [words for name in names if (words := _words(name))]
    found = [b for b in bookings if _is_at(b, when) and all(_shared(words, b) for words in clues)]
    # The extractor can miss a name, so any word of the message may tell the rest apart.
    scores = [_shared(_words(message.text), booking) for booking in found]
    found = [booking for booking, score in zip(found, scores, strict=True) if score == max(scores)]
    if _TALK.search(message.text) and not (clues or any(scores)):
        return [booking for booking in found if booking.kind == "talk"]
    return found if clues or any(scores) or when.days or when.clock or when.part else None


def picked(options: Sequence[Booking], text: str) -> Booking | None:
    """The one meant by "2", "the second one" or "the last"."""
    text = with_digits(text)
    if options and re.search(r"\b(?:last|latter)\b", text):
        return options[-1]
    match = _NUMBER.fullmatch(text)
    if match and not text.startswith("at ") and 1 <= int(match[1]) <= len(options):
        return options[int(match[1]) - 1]
    return None


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w\w+", text.lower())) - _FILLER


def _shared(words: set[str], booking: Booking) -> int:
    known = _words(" ".join([booking.title, *booking.people]))
    return sum(any(fuzz.ratio(word, other) >= MIN_WORD_SIMILARITY for other in known) for word in words)


def _is_at(booking: Booking, when: When) -> bool:
    start: datetime = booking.start
    return (
        (not when.days or when.days[0] <= start.date() <= when.days[1])
        and (not when.clock or start.time() == when.clock)
        and (not when.part or (start.hour < 12) == (when.part[0].hour < 12))
    )
