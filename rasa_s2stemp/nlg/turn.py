"""What has been said in a conversation, as far as styling needs to know."""

import hashlib
import re
from dataclasses import dataclass
from itertools import islice, takewhile

from cachetools import TTLCache

from rasa_s2stemp.corpus.events import Event, as_text
from rasa_s2stemp.nlg.protocol import Tracker
from rasa_s2stemp.reply.reasons import Reason, Source

RECENT_MESSAGES = 20
MEMO_SECONDS = 10.0
MEMO_SIZE = 10_000

_QUESTION_MARK = re.compile(r"[？؟]|\?(?![A-Za-z0-9_])")  # Not the one that starts a URL's query.


@dataclass(frozen=True)
class Said:
    """A bot message, and the style of the sentence that was added to it, if one was."""

    text: str
    style: str | None = None


def asks(text: str) -> bool:
    return _QUESTION_MARK.search(text) is not None


def why_not_ask(in_form: bool, text: str, asked_already: bool) -> Reason | None:
    """Why no question may be added to the authored ``text``, if there is a reason."""
    reasons = {
        Reason.FORM_ACTIVE: in_form,
        Reason.AUTHORED_QUESTION: asks(text),
        Reason.ALREADY_ASKED: asked_already,
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


@dataclass(frozen=True)
class Stamp:
    """Rasa's word that it ran this archive, at this time on its own clock."""

    model_id: str
    time: float


def latest_stamp(tracker: Tracker) -> Stamp | None:
    """From the latest action, which only Rasa can have recorded. It may be of an earlier turn."""
    event = _latest(tracker, "action")
    return Stamp(event.model_id[:100], event.time) if event.model_id and event.time else None


def claimed_model_id(tracker: Tracker) -> str | None:
    """From the latest user message. It is of this turn, but the user's client may have set it."""
    return _latest(tracker, "user").model_id or None


def lot(tracker: Tracker) -> float:
    """A number from 0 to 1 that every process draws alike for a conversation. A change moves users' arms."""
    digest = hashlib.sha256(str(tracker.sender_id).encode(errors="surrogatepass")).digest()
    return int.from_bytes(digest[:6], "big") / 2**48


def user_message(tracker: Tracker) -> str:
    return as_text(getattr(tracker.latest_message, "text", None))


def user_texts(tracker: Tracker) -> list[str]:
    """Since Rasa last started the conversation anew, oldest first."""
    events = takewhile(lambda event: event.kind != "session_started", tracker.newest_first())
    return [event.text for event in events if event.kind == "user" and event.text][::-1]


def recent_texts(tracker: Tracker) -> list[str]:
    texts = (event.text for event in tracker.newest_first() if event.kind == "bot" and event.text)
    return list(islice(texts, RECENT_MESSAGES))


def said_this_turn(tracker: Tracker) -> list[Said]:
    events = takewhile(lambda event: event.kind != "user", tracker.newest_first())
    return [Said(event.text, _added_style(event)) for event in events if event.kind == "bot" and event.text]


def _latest(tracker: Tracker, kind: str) -> Event:
    return next((event for event in tracker.newest_first() if event.kind == kind), Event())


def _added_style(event: Event) -> str | None:
    result = event.result
    return str(result.get("style")) if result and result.get("source") != Source.AUTHORED else None


class ActionMemo:
    """The sentences added while one custom action runs.

    All messages of an action arrive with the same tracker, which therefore shows none of them.
    """

    def __init__(self) -> None:
        self._said: TTLCache[int, tuple[Said, ...]] = TTLCache(MEMO_SIZE, MEMO_SECONDS)

    def recall(self, tracker: Tracker) -> tuple[Said, ...]:
        return self._said.get(self._key(tracker), ())

    def remember(self, tracker: Tracker, said: Said) -> None:
        self._said[self._key(tracker)] = (*self.recall(tracker), said)[-RECENT_MESSAGES:]

    @staticmethod
    def _key(tracker: Tracker) -> int:
        last, count = next(tracker.newest_first(), Event()), len(tracker.events or ())
        return hash((str(tracker.sender_id), user_message(tracker), count, last.time))
