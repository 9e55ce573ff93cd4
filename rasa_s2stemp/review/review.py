"""All that the page shows and changes, apart from HTTP."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct, structs

from rasa_s2stemp.corpus.conversations import Conversation
from rasa_s2stemp.corpus.tables import tsv_line
from rasa_s2stemp.errors import DataError
from rasa_s2stemp.models.moves import SLOT
from rasa_s2stemp.reply.overrides import NO_OVERRIDES, Overrides, key_of
from rasa_s2stemp.reply.overrides_file import read_overrides
from rasa_s2stemp.reply.responder import Responder
from rasa_s2stemp.review import figures
from rasa_s2stemp.review.exchanges import authored, recorded, replayed
from rasa_s2stemp.review.marks import Key, Mark, Marks
from rasa_s2stemp.review.overrides_edit import read_items, set_item
from rasa_s2stemp.text.personal import has_personal_data

PAGE = 25
_FACETS = ("style", "response", "move", "reason")
_EVENTS_AROUND = 200


class Query(Struct):
    style: str = ""
    response: str = ""
    move: str = ""
    reason: str = ""
    show: Literal["sentences", "unmarked", "good", "bad", "all"] = "sentences"
    low: float = 0
    high: float = 1
    search: str = ""
    start: int = 0  # an exchange's number, so that marking moves nothing to another page


class Edit(Struct):
    kind: Literal["good", "bad", "banned_wordings", "banned_moves", "pins"]
    style: str
    subject: str  # the message, wording or move
    reply: str = ""
    remove: bool = False
    whole: bool = False


class Review:
    def __init__(
        self,
        conversations: Sequence[Conversation],
        responder: Responder,
        overrides: Path,
        marks: Marks,
        replay: bool,
    ) -> None:
        self._conversations = sorted(conversations, key=_last_time, reverse=True)
        self._recorded = [exchange for each in self._conversations for exchange in recorded(each)]
        self._responder, self._file, self._marks = responder, overrides, marks
        self._wordings = {name: responder.style(name).wordings() for name in responder.styles}
        self._replays = replay or not self._recorded
        self._exchanges = [] if self._replays else self._recorded
        self.waiting = len(conversations) if self._replays else 0

    def replay(self, is_stopped: Callable[[], bool]) -> None:
        """Replay the conversations that are waiting, the newest first, in a thread of its own."""
        overrides = self._overrides()[0]
        while self.waiting:
            for exchange in replayed(self._conversations[-self.waiting], self._responder, overrides):
                if is_stopped():
                    return
                self._exchanges.append(exchange)
            self.waiting -= 1

    def status(self, _: Query) -> dict[str, Any]:
        return {
            "problem": self._overrides()[1],
            "file": self._file,
            "styles": self._responder.styles,
            "conversations": len(self._conversations),
            "replayed": self._replays,
            "waiting": self.waiting,
        }

    def facets(self, _: Query) -> dict[str, list[str]]:
        return {name: sorted({getattr(each, name) for each in self._exchanges} - {""}) for name in _FACETS}

    def replies(self, query: Query) -> dict[str, Any]:
        marks, overrides, search = self._marks.all(), self._overrides()[0], query.search.casefold()
        found = list(enumerate(self._exchanges))
        for name in _FACETS:
            if wanted := getattr(query, name):
                found = [(n, each) for n, each in found if getattr(each, name) == wanted]
        if query.show in ("sentences", "unmarked"):
            found = [(n, each) for n, each in found if (each.reply if query.reason else each.answered)]
        if query.show not in ("all", "sentences"):
            found = [(n, e) for n, e in found if marks.get(e.key, ["unmarked"])[0] == query.show]
        if (query.low, query.high) != (0, 1):
            found = [(n, e) for n, e in found if e.score is not None and query.low <= e.score <= query.high]
        if search:
            found = [(n, e) for n, e in found if search in f"{e.message} {e.reply}".casefold()]
        first = bisect_left(found, query.start, key=lambda pair: pair[0])
        first = first if first < len(found) else max(len(found) - PAGE, 0)
        rows = [self._row(number, marks, overrides) for number, _ in found[first : first + PAGE]]
        previous = found[max(first - PAGE, 0)][0] if first else None
        return {"rows": rows, "first": first, "total": len(found), "previous": previous}

    def wordings(self, query: Query) -> list[dict[str, Any]]:
        overrides = self._overrides()[0].get(query.style, NO_OVERRIDES)
        uses = Counter(each.move for each in self._exchanges if each.style == query.style and each.answered)
        return [
            {**asdict(each), "uses": uses[each.move], **_bans(overrides, each.move, each.text)}
            for each in self._wordings.get(query.style, ())
        ]

    def corrections(self, _: Query) -> list[dict[str, Any]]:
        lists = read_items(self._file).items()
        return [
            {"style": style, "kind": kind, "item": item} for (style, kind), items in lists for item in items
        ]

    def figures(self, query: Query) -> dict[str, Any]:
        of_style = (each for each in self._exchanges if each.style == query.style)
        rows = figures.thresholds(of_style, self._marks.all())
        return {"thresholds": rows, "tests": figures.ab_tests(self._recorded)}

    def export(self, query: Query) -> dict[str, Any]:
        """One style's good replies as pairs, and every style's marks as test cases."""
        marks = self._marks.all()
        cases = [
            [*map(_one_line, (style, message, reply)), mark.verdict]
            for (style, message, reply), mark in marks.items()
            if not (mark.whole or has_personal_data(reply) or self._objection(style, message))
        ]
        pairs = [case[1:3] for case in cases if (case[0], case[3]) == (query.style, "good")]
        tables = {
            "cases": [["style", "message", "reply", "verdict"], *cases],
            "pairs": [["message", "response"], *pairs],
        }
        texts = {name: "".join(map(tsv_line, rows)) for name, rows in tables.items()}
        return {**texts, "left_out": len(marks) - len(cases)}

    def apply(self, edit: Edit) -> Edit:
        """Returns the edit that undoes it. Raises DataError."""
        if edit.kind in ("good", "bad"):
            mark = Mark("" if edit.remove else edit.kind, edit.whole)
            verdict = self._marks.set((edit.style, edit.subject, edit.reply), mark)
            return structs.replace(edit, kind=verdict or edit.kind, remove=not verdict)
        subject, reply = _one_line(edit.subject), _one_line(edit.reply)
        if not edit.remove:
            if edit.kind == "pins" and (objection := self._objection(edit.style, subject)):
                raise DataError(f"A reply can't be pinned to this message. {objection}")
            if has_personal_data(subject):
                raise DataError("This sentence holds personal data, which doesn't belong in a shared file.")
            if not key_of(subject) or (edit.kind == "pins" and not reply):
                raise DataError("There are no words to save.")
        item = {"message": subject, "reply": reply} if edit.kind == "pins" else subject
        old = set_item(self._file, edit.style, edit.kind, subject, None if edit.remove else item)
        if isinstance(old, dict):
            return Edit(edit.kind, edit.style, old["message"], old["reply"])
        return Edit(edit.kind, edit.style, old or subject, remove=old is None)

    def _objection(self, name: str, message: str) -> str | None:
        """Why a message mustn't go into a file that a team shares."""
        if has_personal_data(message):
            return "It holds personal data, which doesn't belong in a shared file."
        style = self._responder.style(name if name in self._wordings else self._responder.styles[0])
        reason = style.reply(message, (), (), "", Overrides(pins={key_of(message): "."})).reason
        return reason.meaning if reason else None

    def _overrides(self) -> tuple[dict[str, Overrides], str | None]:
        try:
            return read_overrides(self._file, optional=True), None
        except DataError as error:
            return {}, str(error)

    def _row(self, number: int, marks: dict[Key, Mark], by_style: dict[str, Overrides]) -> dict[str, Any]:
        exchange = self._exchanges[number]
        events, position = exchange.conversation.events, exchange.position
        overrides, start = by_style.get(exchange.style, NO_OVERRIDES), max(position - _EVENTS_AROUND, 0)
        context = [
            {"who": said.kind, "text": authored(said) if self._replays else said.text, "here": n == position}
            for n, said in enumerate(events[start : position + _EVENTS_AROUND], start)
            if n == position or (said.kind in ("user", "bot") and said.text)
        ]
        shapes = (each.text for each in self._wordings.get(exchange.style, ()) if each.move == exchange.move)
        wording = next((shape for shape in shapes if _fits(shape, exchange.reply)), exchange.reply)
        return {
            **exchange._asdict(),
            **_bans(overrides, exchange.move, wording),
            "number": number,
            "mark": marks.get(exchange.key, [""])[0],
            "conversation": exchange.conversation.sender_id,
            "time": events[position].time,
            "context": context,
            "wording": wording,
            "pin": overrides.pins.get(key_of(exchange.message)),
        }


def _last_time(conversation: Conversation) -> float:
    return max((event.time for event in conversation.events), default=0)


def _bans(overrides: Overrides, move: str, wording: str) -> dict[str, bool]:
    return {"banned_moves": overrides.bans(move), "banned_wordings": overrides.bans(None, wording)}


def _fits(wording: str, sentence: str) -> bool:
    return re.fullmatch(".+".join(map(re.escape, SLOT.split(wording))), sentence, re.IGNORECASE) is not None


def _one_line(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+", " ", text).strip()
