"""The steps that settle what a booking is about."""

import re
from itertools import pairwise

from ..message import Message
from ..times.reading import mentions_time
from .draft import Turn
from .interrupting import CHANGING, SURE

LONGEST_TITLE = 200
_LEAD = re.compile(
    r"^(?:(?:oh|um|ok|well|just|yes|sorry)\b,? )*"
    r"(?:(?:it'?s|it is|it'll be|it will be|(?:the )?(?:title|topic|subject)(?: is|:)) "
    r"(?:about |on |for |called |titled )?)?"
    r"(?:(?:we (?:need|want) )?to (?:discuss|talk about|go over) |call it |about )?",
    re.I,
)
# For a topic that the extractor missed. Other entities are blanked with underscores.
_ABOUT = re.compile(
    r"(?<!how )(?<!what )\b(about|regarding|to discuss|(?<!put )on) "
    r"(?!an hour|half|noon|next|\w+day|(?:my|the) cal)([^\d_]+?)"
    r"(?=,? (?:_|(?:with|on|at|in|for|by|next|this|today|tomorrow|\w+day|please)\b)|[.?!]*$)",
    re.I,
)
_CLAUSE_END = re.compile(r"[,;!?]|\.(?= )| [-–—] | (?=(?:and|but) (?:make|add|invite|can|it|let|please)\b)")
_CORRECTS = re.compile(
    r"\b(?:actually|wait|sorry|instead|meant|make (?:it|that)|not|too|as well|also|add|invite|can we)\b", re.I
)
_VERB = re.compile(r"\b(?:is|isn['’]t|can['’]?t|should|will|won['’]t|needs?|works|just|only)\b", re.I)
_UNDECIDED = re.compile(
    r"\b(?:yet|don['’]t know|not sure|no idea|tb[acd]|no (?:topic|title|subject))\b", re.I
)
_DETAILS = ("person", "time", "place")


def read_title(turn: Turn, *, talk: bool) -> Message:
    """Returns the rest of the message, which may hold other details."""
    message = turn.message
    if turn.asked == "title":
        return _read_answer(turn, "To be announced" if talk else "")
    topic = message.value("topic")
    if not topic and not turn.asked:
        missed = _ABOUT.finditer(message.without(*_DETAILS))
        topic = next((match[2] for match in missed if talk or match[1] != "on"), None)
    # Alone, a "topic" is more likely the answer to whatever was asked.
    if topic and (turn.asked not in ("people", "place") or topic != message.text.strip(" .!")):
        turn.draft.title = _tidy(topic)
    return message


def _read_answer(turn: Turn, untitled: str) -> Message:
    """It is taken whole, so that "Friday's exam" names no day, less any clauses that give other details."""
    message = turn.message
    topic = message.value("topic")
    if topic and any(map(message.values, _DETAILS)):
        turn.draft.title = _tidy(topic)
        return message
    if not topic and (message.means("deny", confidence=SURE) or _UNDECIDED.search(message.text)):
        turn.draft.title = untitled
        return message
    if not topic and message.means(*CHANGING, "order_catering", "affirm", "resume", confidence=SURE):
        return message
    cuts = [0, *(match.end() for match in _CLAUSE_END.finditer(message.text)), len(message.text)]
    for start, end in pairwise(cuts):
        if _gives_details(message.only(start, end), turn):
            if title := topic or _content(message.text[:start]):
                turn.draft.title = _tidy(_LEAD.sub("", title))
            return message.only(start, len(message.text))
    title = _tidy(_LEAD.sub("", message.text.strip().replace("’", "'")))
    wordy = topic and re.search(r"\b(?:I|we|it|let)\b", title.replace(topic, ""), re.I)
    turn.draft.title = _tidy(topic) if topic and wordy else title or None
    return message.only(0, 0)


def _gives_details(clause: Message, turn: Turn) -> bool:
    text = clause.without("topic")
    if not (any(map(clause.values, _DETAILS)) or mentions_time(text, turn.now)):
        return False
    if clause.values("time") and not turn.message.values("topic") and not re.search(r"['’]s\b", text):
        return True
    return bool(_CORRECTS.search(text) or _VERB.search(text)) or not _content(clause.without(*_DETAILS))


def _content(text: str) -> str | None:
    """The text, if it has more than small words."""
    small = r"\b(?:oh|no|hmm+|um|er|ah|right|so|ok|hang|hold|on|and|with|at|in|for|the|it|s|is|please|yes)\b"
    return text if re.search(r"[^\W_]", re.sub(small, "", _CORRECTS.sub("", text), flags=re.I)) else None


def _tidy(title: str) -> str:
    title = re.sub(r",? (?:please|thanks)$", "", " ".join(title.split()).rstrip(".,;!- "))
    return re.sub(r"""^["“'‘](.*)["”'’]$""", r"\1", title)[:LONGEST_TITLE]
