"""Rasa's own tracker, in the shape in which an NLG request carries it."""

from typing import Any

import msgspec
from rasa.shared.core.events import ActionExecuted, BotUttered, SessionStarted, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_s2stemp.nlg import turn
from rasa_s2stemp.nlg.protocol import EventMetadata, Tracker

_USED = (UserUttered, BotUttered, ActionExecuted, SessionStarted)


def tracker_state(tracker: DialogueStateTracker) -> dict[str, Any]:
    events = [
        {
            "event": e.type_name,
            "text": getattr(e, "text", None),
            "timestamp": e.timestamp,
            "metadata": {key: e.metadata.get(key) for key in EventMetadata.__struct_fields__}
            if isinstance(e.metadata, dict)
            else None,
        }
        for e in tracker.events
        if isinstance(e, _USED)
    ]
    latest = {"text": tracker.latest_message.text if tracker.latest_message else None}
    return {**tracker.current_state(), "latest_message": latest, "events": events}


def user_texts(tracker: DialogueStateTracker) -> list[str]:
    return turn.user_texts(msgspec.convert(tracker_state(tracker), Tracker))
