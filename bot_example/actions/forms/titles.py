"""The steps that settle what a booking is about."""

import re
from itertools import pairwise

from ..message import Message
from ..subjects import CLAUSE_END, OCCASIONS, has_content, is_phrase, named, occasion_in, tidy
from ..times.reading import mentions_time
from .draft import Turn
from .interrupting import CHANGING, SURE

_LEAD = re.compile(
    r"^(?:(?:oh|um|ok|well|just|yes|sorry)\b,? )*"
    r"(?:(?:it'?s|it is|it'll be|it will be) (?:just )?(?:about |on |for |titled )?)?"
    r"(?:(?:(?:we|i)(?: just)?(?: need| want| have|'d like) )?"
    r"to (?:discuss|(?:talk|chat) about|(?:go|run|talk) (?:over|through)) |about |for )?",
    re.I,
)
# For a topic that the extractor missed. Other entities are blanked with underscores.
_ABOUT = re.compile(
    r"(?<!how )(?<!what )\b(about|regarding|re:?|to discuss|to go over|(?<!put )on|for) "
    r"(?!an hour|half|noon|next|me\b|myself|\w+day|(?:my|the) cal)([^\d_]+?)"
    r"(?=,? (?:_|(?:with|on|at|in|for|from|by|next|this|today|tomorrow|\w+day|please)\b)|,|[.?!]*$)",
    re.I,
)
_CORRECTS = re.compile(
    r"\b(?:actually|wait|sorry|instead|meant|make (?:it|that)|not|too|as well|also|add|invite|can we)\b", re.I
)
_VERB = re.compile(r"\b(?:is|isn['’]t|can['’]?t|should|will|won['’]t|needs?|works|just|only)\b", re.I)
_REMARK = re.compile(r"\b(?:i|he|she|they|that['’]s|my (?:bad|mistake)|wrong|forgot|remembered)\b", re.I)
_RETITLES = re.compile(r"\b(?:about|regarding|discuss|subject|topic|(?:re)?title|(?:re)?name|called)\b", re.I)
_RULED_OUT = re.compile(r"\b(?:not|instead of|rather than|from) (?:about )?\W?$", re.I)
_UNDECIDED = re.compile(
    r"\b(?:yet|don['’]t know|not sure|no idea|tb[acd]|no (?:topic|title|subject)|doesn['’]t matter|blank)\b",
    re.I,
)
_DETAILS = ("person", "time", "place")


def read_title(turn: Turn, *, talk: bool) -> Message:
    """Returns the rest of the message, which may hold other details."""
    message, draft = turn.message, turn.draft
    if span := _named(message, turn):
        draft.title = tidy(message.text[slice(*span)])
        return message.apart_from(*span)
    if turn.asked == "title":
        return _read_answer(turn, "To be announced" if talk else "")
    topic = _topic(message)
    if not (topic or turn.asked or draft.title):
        topic = _missed_topic(turn, talk=talk)
    if topic and _is_meant(topic, turn):
        draft.title = tidy(topic)
    return message


def _named(message: Message, turn: Turn) -> tuple[int, int] | None:
    """A subject given in so many words, less any time or guest that follows it."""
    if not (span := named(message.text)):
        return None
    start, end = span
    quoted = re.match(r"""["“'‘].+?["”'’](?!\w)""", message.text[start:])
    if quoted:
        return start, start + quoted.end()
    end = max([end, *(e.end for e in message.entities if e.kind == "topic" and e.start < end)])
    if details := re.search(r" (?:with|by|on|at|in|for) _| _+\W*$", message.without(*_DETAILS)[start:end]):
        joined = details[0].strip("_ .") or mentions_time(
            message.text[start + details.start() : end], turn.now
        )
        end = start + details.start() if joined else end
    return (start, end) if has_content(message.without("time")[start:end]) else None


def _topic(message: Message) -> str | None:
    """The first that is neither ruled out, as in "not the budget", nor a stray word, such as "then"."""
    for entity in message.entities:
        words = message.text[entity.start : entity.end]
        if (
            entity.kind == "topic"
            and has_content(words)
            and not _RULED_OUT.search(message.text[: entity.start])
        ):
            kind = re.match(rf" (?:{OCCASIONS})\b", message.text[entity.end :], re.I)  # a "project" sync
            occasion = occasion_in(message.without("place", "time", "person")) or ""  # a team "standup"
            return occasion if words in occasion else words + kind[0] if kind else words
    return None


def _missed_topic(turn: Turn, *, talk: bool) -> str | None:
    text = turn.message.without(*_DETAILS)
    for match in _ABOUT.finditer(text):
        leads_topic = {"on": talk, "for": turn.draft.people == []}.get(match[1].lower(), True)
        if leads_topic and has_content(match[2]) and not mentions_time(match[2], turn.now):
            return match[2]
    return None if talk else occasion_in(turn.message.without("place"))


def _is_meant(topic: str, turn: Turn) -> bool:
    """Alone, a "topic" more likely answers what was asked. In passing, it doesn't replace the title."""
    message = turn.message
    if turn.asked in ("people", "place") and topic == message.text.strip(" .!"):
        return False
    if not turn.draft.title or _RETITLES.search(message.text):
        return True
    return turn.asked in (None, "confirmed", "correction") and not has_content(message.without("topic"))


def _read_answer(turn: Turn, untitled: str) -> Message:
    """It is taken whole, so that "Friday's exam" names no day, less any clauses that give other details."""
    message, topic = turn.message, _topic(turn.message)
    joined = message.values("time") or re.search(r"[,.;] | (?:with|in) ", message.text)
    if _spans_period(turn):
        turn.draft.title = tidy(_LEAD.sub("", message.text))
        return message.only(0, 0)
    if topic and joined and any(map(message.values, _DETAILS)):
        turn.draft.title = tidy(topic)
        return message
    if not topic and (message.means("deny", confidence=SURE) or _UNDECIDED.search(message.text)):
        turn.draft.title = untitled
        return message
    if not topic and message.means(*CHANGING, "order_catering", "affirm", "resume", confidence=SURE):
        return message
    cuts = [0, *(match.end() for match in CLAUSE_END.finditer(message.text)), len(message.text)]
    for start, end in pairwise(cuts):
        if _gives_details(message.only(start, end), turn):
            lead = message.text[:start]
            if topic or (has_content(lead) and not _REMARK.search(lead)):
                turn.draft.title = tidy(_LEAD.sub("", topic or lead))
            return message.only(start, len(message.text))
    title = tidy(_LEAD.sub("", message.text.strip().replace("’", "'")))
    wordy = topic and re.search(r"\b(?:I|we|it|let)\b", title.replace(topic, ""), re.I)
    if has_content(title) or title.isupper():  # IT
        turn.draft.title = tidy(topic) if topic and wordy else title
    return message.only(0, 0)


def _spans_period(turn: Turn) -> bool:
    """Once there is a day, "plans for next month" is a subject, and no new date."""
    text = turn.message.text.rstrip(".! ")
    period = re.search(r"\b(?:next|this|last) (?:week|month|quarter|term|year)\b", text, re.I)
    if not (period and turn.draft.day and is_phrase(text)) or CLAUSE_END.search(text):
        return False
    rest = text.replace(period[0], "")
    return has_content(rest) and not (
        _CORRECTS.search(rest) or _VERB.search(rest) or mentions_time(rest, turn.now)
    )


def _gives_details(clause: Message, turn: Turn) -> bool:
    text = clause.without("topic")
    if not (any(map(clause.values, _DETAILS)) or mentions_time(text, turn.now)):
        return False
    if clause.values("time") and not turn.message.values("topic") and not re.search(r"['’]s\b", text):
        return True
    said = _CORRECTS.search(text) or _VERB.search(text) or re.search(r"['’]s (?:off|away|out|busy)\b", text)
    return bool(said) or not has_content(clause.without(*_DETAILS))
