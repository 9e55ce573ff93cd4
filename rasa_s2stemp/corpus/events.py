"""Rasa's events, as far as we read them: in an NLG request, in Rasa's own process, or stored.

Clients and custom actions can put anything into an event, and it stays in the tracker. So that one odd
event can't silence a conversation for good, whatever has the wrong type counts as absent. Types are
checked on reading a field, since a request may carry thousands of events that nobody reads.
"""

import math
from typing import Any

from msgspec import Struct, field

Odd = list[Any] | str | int | float | bool | None
EXTERNAL = "EXTERNAL: "  # starts the user's message that Rasa makes up for a reminder or a triggered intent


class Metadata(Struct, gc=False):
    model_id: Any = None
    s2stemp_result: Any = None
    utter_action: Any = None


class Event(Struct, gc=False):
    kind: Any = field(default=None, name="event")  # "user", "bot", "session_started" and Rasa's others
    _text: Any = field(default=None, name="text")
    timestamp: Any = None
    metadata: Metadata | Odd = None

    @property
    def text(self) -> str:
        return as_text(self._text)

    @property
    def time(self) -> float:
        known = isinstance(self.timestamp, int | float) and abs(self.timestamp) < math.inf
        return self.timestamp if known else 0

    @property
    def model_id(self) -> str:
        return as_text(getattr(self.metadata, "model_id", None))

    @property
    def response(self) -> str:
        """The one that a bot's message came from."""
        return as_text(getattr(self.metadata, "utter_action", None)) if self.kind == "bot" else ""

    @property
    def result(self) -> dict[str, Any]:
        """The ``s2stemp_result`` of a bot's message."""
        result = getattr(self.metadata, "s2stemp_result", None)
        return result if self.kind == "bot" and isinstance(result, dict) else {}


def as_text(value: object) -> str:
    return value if isinstance(value, str) else ""


def is_payload(message: str) -> bool:
    """Whether a button or Rasa sent it, and not the user's own words."""
    return message.lstrip().startswith(("/", EXTERNAL))


def with_whole_keys(mapping: dict[str, Any]) -> dict[str, Any]:
    """A JSON ``object_hook``. Rasa can write half a surrogate pair in a key, which msgspec refuses."""
    return {key.encode(errors="replace").decode(): value for key, value in mapping.items()}
