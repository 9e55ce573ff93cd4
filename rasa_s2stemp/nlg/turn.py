"""What has been said in a conversation, as far as styling needs to know."""

import re
import time
from collections import OrderedDict
from dataclasses import dataclass
from itertools import islice, takewhile

from rasa_s2stemp.nlg.protocol import Event, Tracker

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


def running_model_id(tracker: Tracker) -> str | None:
    """The id of the archive that Rasa is running, which it stamps on each user message."""
    event = next((event for event in reversed(tracker.events or ()) if event.event == "user"), None)
    model_id = event.metadata.model_id if event and event.metadata else None
    return model_id[:100] if isinstance(model_id, str) else None


def user_message(tracker: Tracker) -> str:
    return (tracker.latest_message and tracker.latest_message.text) or ""


def recent_texts(tracker: Tracker) -> list[str]:
    texts = (event.text for event in reversed(tracker.events or ()) if _is_bot_text(event))
    return list(islice(texts, RECENT_MESSAGES))


def said_this_turn(tracker: Tracker) -> list[Said]:
    events = takewhile(lambda event: event.event != "user", reversed(tracker.events or ()))
    return [Said(event.text, _added_style(event)) for event in events if _is_bot_text(event)]


def _is_bot_text(event: Event) -> bool:
    return event.event == "bot" and isinstance(event.text, str)


def _added_style(event: Event) -> str | None:
    result = event.metadata.s2stemp_result if event.metadata else None
    styled = isinstance(result, dict) and result.get("source") != "authored"
    return str(result.get("style")) if result and styled else None


class ActionMemo:
    """The sentences added while one custom action runs.

    All messages of an action arrive with the same tracker, which therefore shows none of them.
    """

    def __init__(self) -> None:
        self._entries: OrderedDict[int, tuple[float, tuple[Said, ...]]] = OrderedDict()

    def recall(self, tracker: Tracker) -> tuple[Said, ...]:
        expires, said = self._entries.get(self._key(tracker), (0.0, ()))
        return said if time.monotonic() < expires else ()

    def remember(self, tracker: Tracker, said: Said) -> None:
        key, now = self._key(tracker), time.monotonic()
        self._entries[key] = (now + MEMO_SECONDS, (*self.recall(tracker), said)[-RECENT_MESSAGES:])
        self._entries.move_to_end(key)
        while len(self._entries) > MEMO_SIZE or next(iter(self._entries.values()))[0] < now:
            self._entries.popitem(last=False)

    @staticmethod
    def _key(tracker: Tracker) -> int:
        events = tracker.events or [Event()]
        return hash((tracker.sender_id, user_message(tracker), len(events), str(events[-1].timestamp)))
