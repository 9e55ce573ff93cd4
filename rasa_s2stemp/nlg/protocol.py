"""The parts of Rasa's NLG request that we use. Every other key is skipped without being built."""

import json
from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, field

from rasa_s2stemp.corpus.events import Event, Odd, with_whole_keys
from rasa_s2stemp.errors import S2STempError

RESULT_KEY = "s2stemp_result"

T = TypeVar("T")


class RequestError(S2STempError):
    """A request's body can't be used. The message names the cause and never quotes the body."""


class LatestMessage(Struct):
    text: Any = None


class Named(Struct):
    name: str | None = None


class ActiveLoop(Struct):
    name: Any = None


class Tracker(Struct):
    sender_id: Any = None
    slots: dict[str, Any] | None = None
    latest_message: LatestMessage | Odd = None
    events: list[Event | Odd] | None = None
    active_loop: ActiveLoop | Odd = None

    def newest_first(self) -> Iterator[Event]:
        return (event for event in reversed(self.events or ()) if isinstance(event, Event))

    @property
    def in_form(self) -> bool:
        return isinstance(self.active_loop, ActiveLoop) and bool(self.active_loop.name)


class NLGRequest(Struct):
    response: str | None = None
    template: str | None = None  # What Rasa 1 and 2 call the response.
    arguments: dict[str, Any] | None = None
    tracker: Tracker = field(default_factory=Tracker)
    channel: Named | None = None

    def __post_init__(self) -> None:
        if self.response is None and self.template is None:
            raise ValueError("`response` must name a response")

    @property
    def name(self) -> str:
        return self.response or self.template or ""


def decode(body: bytes | bytearray, shape: type[T]) -> T:
    """Parse and check a JSON body. Raises RequestError or, if it is too deep, RecursionError."""
    try:
        try:
            return msgspec.json.decode(body, type=shape)
        except (msgspec.DecodeError, UnicodeError):
            # Rasa writes JSON with Python's module, which also allows NaN and half a surrogate pair.
            return msgspec.convert(json.loads(body, object_hook=with_whole_keys), shape)
    except msgspec.ValidationError as error:
        raise RequestError(f"The body has a wrong type or lacks a key: {error}.") from None
    except ValueError as error:
        raise RequestError(f"The body is not valid JSON: {error}.") from None
