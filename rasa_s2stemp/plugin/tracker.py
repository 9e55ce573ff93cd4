"""Rasa's own tracker, in the shape in which an NLG request carries it."""

from collections.abc import Iterator
from typing import Any

from rasa.shared.core.events import ActionExecuted, BotUttered, SessionStarted, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_s2stemp.corpus.events import Event, Metadata
from rasa_s2stemp.nlg import turn
from rasa_s2stemp.nlg.protocol import ActiveLoop, LatestMessage, Tracker

_USED = {kind.type_name for kind in (UserUttered, BotUttered, ActionExecuted, SessionStarted)}


class _LazyTracker(Tracker):
    """``events`` are Rasa's own. They are converted only as far back as someone reads."""

    events: Any = None

    def newest_first(self) -> Iterator[Event]:
        for event in reversed(self.events):
            if event.type_name in _USED:
                given = event.metadata if isinstance(event.metadata, dict) else {}
                notes = Metadata(given.get("model_id"), given.get("s2stemp_result"))
                yield Event(event.type_name, getattr(event, "text", None), event.timestamp, notes)


def as_tracker(tracker: DialogueStateTracker) -> Tracker:
    latest = LatestMessage(tracker.latest_message.text if tracker.latest_message else None)
    slots = tracker.current_slot_values()
    return _LazyTracker(
        tracker.sender_id, slots, latest, tracker.events, ActiveLoop(tracker.active_loop_name)
    )


def user_texts(tracker: DialogueStateTracker) -> list[str]:
    return turn.user_texts(as_tracker(tracker))
