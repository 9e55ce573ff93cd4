"""What the conversation has just been about, which gives "it" and "the second one" their meaning."""

import re
from dataclasses import asdict, dataclass, fields
from datetime import date
from typing import Any

from rasa_sdk import Tracker
from rasa_sdk.events import SlotSet

from .times.recogniser import Days

Events = list[dict[str, Any]]

_LEANS = re.compile(
    r"\b(?:that (?:day|time|week)|same (?:day|week)|then|following|after)\b|^(?:and|what about|how about)\b",
    re.I,
)


@dataclass
class Memory:
    """Each field is a slot of the same name, so each holds JSON."""

    last_done: str | None = None  # "booked", "changed", "listed" or "offered"
    last_booking: str | None = None  # the uid of the one last spoken of
    last_days: list[str] | None = None  # the first and last of the days last spoken of
    shown: list[str] | None = None  # the uids in the last list
    offered: list[str] | None = None  # the free times just offered, or a date if no time stood out
    last_change: dict[str, Any] | None = None  # see undo.py
    parked: dict[str, Any] | None = None  # a form and its draft, to go on with after this form
    stalls: int | None = None  # how many messages in a row have got the form no further

    @classmethod
    def of(cls, tracker: Tracker) -> "Memory":
        return cls(**{slot.name: tracker.get_slot(slot.name) for slot in fields(cls)})

    def changes(self, tracker: Tracker) -> Events:
        return [
            SlotSet(slot, value) for slot, value in asdict(self).items() if value != tracker.get_slot(slot)
        ]

    @property
    def days(self) -> Days | None:
        if not self.last_days:
            return None
        return date.fromisoformat(self.last_days[0]), date.fromisoformat(self.last_days[1])

    def speak_of(self, first: date, last: date | None = None) -> None:
        self.last_days = [first.isoformat(), (last or first).isoformat()]

    def days_for(self, text: str) -> Days | None:
        """The days under discussion, if the text leans on them: "that day", "and Thursday?"."""
        return self.days if _LEANS.search(text) else None
