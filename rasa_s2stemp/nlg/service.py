"""Answering an NLG request. The HTTP server and the in-process class both call this."""

import asyncio
import math
import queue
import random
import re
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from rasa_s2stemp.errors import ConfigError, EncoderError, did_you_mean
from rasa_s2stemp.nlg import turn
from rasa_s2stemp.nlg.catalog import Catalog
from rasa_s2stemp.nlg.live_overrides import LiveOverrides
from rasa_s2stemp.nlg.logs import log_failure, warn_once
from rasa_s2stemp.nlg.options import REPLACE_REFUSED, Options, read_options
from rasa_s2stemp.nlg.protocol import RESULT_KEY, NLGRequest, Tracker
from rasa_s2stemp.nlg.release import Release
from rasa_s2stemp.nlg.render import choose, render
from rasa_s2stemp.nlg.workers import Workers
from rasa_s2stemp.reply.overrides import NO_OVERRIDES
from rasa_s2stemp.reply.reasons import Reason, Source
from rasa_s2stemp.reply.responder import Responder
from rasa_s2stemp.reply.result import Reply, as_json, declined
from rasa_s2stemp.store.domain import Responses, Variation

DEFAULT_DEADLINE = 1.0  # Seconds that styling may take.
_READ_AT_ONCE = 8
_RESULT_KEYS = ("text", "source", "score", "reason", "move")

T = TypeVar("T")


class Fallback(Exception):
    """The authored text goes out as it is, for this reason."""

    def __init__(self, reason: Reason) -> None:
        self.reason = reason


def check_deadline(seconds: object) -> float:
    if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not 0 < seconds < math.inf:
        raise ConfigError(f"The deadline is a number of seconds above 0, not {seconds!r}.")
    return seconds


class Service:
    """Renders responses, and styles those that opt in. No fault in styling reaches the caller."""

    def __init__(
        self, catalog: Catalog, deadline: float, shadow: bool = False, overrides: Path | None = None
    ) -> None:
        self.catalog, self.shadow, self._seconds = catalog, shadow, deadline
        self.overrides = LiveOverrides(overrides, catalog)
        self._unknown: deque[str] = deque(maxlen=256)
        self._workers = Workers()
        self._memo = turn.ActionMemo()
        self._last_fault: Reason | None = None

    def close(self) -> None:
        self.catalog.close()
        self.overrides.poller.close()
        self._workers.close()

    def problems(self) -> list[str]:
        fault = self._last_fault and f"The last attempt to style a reply ended in '{self._last_fault}'."
        return list(filter(None, [*self.catalog.problems(), self.overrides.problem, fault]))

    async def respond(self, request: NLGRequest, responses: Responses | None = None) -> dict[str, Any] | None:
        """The reply: empty if no variation applies, and None if the response is unknown.

        ``responses`` stand in for the model's own.
        """
        deadline, tracker = time.monotonic() + self._seconds, request.tracker
        release = await self.catalog.find(
            turn.latest_stamp(tracker), turn.claimed_model_id(tracker), deadline
        )
        if request.name not in release.responses and request.name in self.catalog.newest.responses:
            release = self.catalog.newest  # Rasa has moved on, and has yet to stamp an event.
        responses = responses or release.responses
        if request.name not in responses:
            if (name := request.name[:100]) not in self._unknown:  # The hint's cost grows with the domain.
                self._unknown.append(name)
                warn_once(f"The domain has no response {name!r}. {did_you_mean(name, responses)}")
            return None
        slots, arguments = tracker.slots or {}, request.arguments or {}
        variation = choose(responses[request.name], request.channel.name if request.channel else None, slots)
        if variation is None:
            return {}
        reply = render(variation, {**slots, **arguments})
        try:
            options = read_options(variation, arguments.get("s2stemp"))
        except ConfigError as error:
            warn_once(f"Response {request.name!r}: {error}")
            return {**reply, RESULT_KEY: _result(None, declined(Reason.BAD_SETTINGS), release)}
        if options is None:
            return reply
        outcomes = []
        chosen = (turn.lot(tracker) if options.per == "conversation" else random.random()) < options.rate
        for style in options.styles:
            try:
                self._check_applies(request, variation, options, chosen)
                reply["text"], added = await self._style(
                    reply["text"], style, options, tracker, release, deadline
                )
            except Exception as error:
                added = declined(_reason(error))
            outcomes.append(_result(style, added, release))
            if added.text is not None or added.reason == Reason.SENSITIVE:
                return {**reply, RESULT_KEY: outcomes[-1]}
        return {**reply, RESULT_KEY: outcomes[0]}

    def _check_applies(
        self, request: NLGRequest, variation: Variation, options: Options, chosen: bool
    ) -> None:
        if not variation.get("text") or (request.arguments or {}).get("text"):
            raise Fallback(Reason.NO_TEXT)  # Rasa would put an action's own text in place of ours.
        if options.drops_a_value(variation):
            warn_once(f"Response {request.name!r}: {REPLACE_REFUSED}")
            raise Fallback(Reason.PLACEHOLDER)
        if not chosen:
            raise Fallback(Reason.RATE)

    async def _style(
        self, text: str, name: str, options: Options, tracker: Tracker, release: Release, deadline: float
    ) -> tuple[str, Reply]:
        responder = await self._responder(release, name, deadline)
        style, kept = responder.style(name), "" if options.mode == "replace" else text
        if (by_style := self.overrides.by_style) is None:
            raise Fallback(Reason.BAD_SETTINGS)  # Any sentence might be a banned one.
        overrides = by_style.get(name, NO_OVERRIDES)
        is_question = style.check == "question"
        if is_question:
            self._check_may_ask(kept, tracker, responder)
        recent = (text, *(said.text for said in self._memo.recall(tracker)), *turn.recent_texts(tracker))
        history = turn.user_texts(tracker)
        # A long conversation that is new to this process is read in turns, so that it holds up no other.
        unread = style.screen.unread(history)
        for start in range(_READ_AT_ONCE, len(unread), _READ_AT_ONCE):
            await self._run(partial(style.screen.any_grave, unread[start : start + _READ_AT_ONCE]), deadline)
        added = await self._run(
            partial(style.reply, turn.user_message(tracker), recent, history, kept, overrides), deadline
        )
        if added.text is None:
            return text, added
        # Any style may come up with a question, and another request may have added one meanwhile.
        if is_question or turn.asks(added.text):
            self._check_may_ask(kept, tracker, responder)
        if self.shadow or options.shadow:
            return text, replace(added, source=Source.AUTHORED, reason=Reason.SHADOW)
        self._memo.remember(tracker, turn.Said(added.text, name))
        first, second = (added.text, kept) if options.mode == "prepend" else (kept, added.text)
        return _join(first, second, style.language), added

    def _check_may_ask(self, text: str, tracker: Tracker, responder: Responder) -> None:
        asking = {name for name in responder.styles if responder.style(name).check == "question"}
        earlier = (*turn.said_this_turn(tracker), *self._memo.recall(tracker))
        asked = any(turn.asks(said.text) or said.style in asking for said in earlier)
        if reason := turn.why_not_ask(tracker.in_form, text, asked):
            raise Fallback(reason)

    async def _responder(self, release: Release, style: str, deadline: float) -> Responder:
        if not self.catalog.styling:
            raise Fallback(Reason.STYLING_OFF)
        styles = await self.catalog.styles_of(release, deadline)
        if styles is None:
            raise Fallback(Reason.LOADING)
        if styles.responder and style in styles.names:
            return styles.responder
        if error := styles.errors.get(style) or styles.errors.get(None):
            raise Fallback(Reason.MISSING_ENCODER if isinstance(error, EncoderError) else Reason.MODEL_ERROR)
        warn_once(f"The model has no style {style[:100]!r}. {did_you_mean(style, styles.names)}")
        raise Fallback(Reason.UNKNOWN_STYLE)

    async def _run(self, job: Callable[[], T], deadline: float) -> T:
        try:
            result = await self._workers.run(job, deadline - time.monotonic())
        except Exception as error:
            self._last_fault = _reason(error)
            raise Fallback(self._last_fault) from None
        self._last_fault = None
        return result


def _reason(error: Exception) -> Reason:
    if isinstance(error, Fallback):
        return error.reason
    if isinstance(error, asyncio.TimeoutError):
        return Reason.TIMEOUT
    if isinstance(error, queue.Full):
        return Reason.BUSY
    log_failure("Styling", error)
    return Reason.MODEL_ERROR


def _result(style: str | None, reply: Reply, release: Release) -> dict[str, Any]:
    shown = {key: value for key, value in as_json(reply).items() if key in _RESULT_KEYS}
    return {"style": style, **shown, "model_id": release.model_id}


def _join(first: str, second: str, language: str) -> str:
    if not first or not second or first[-1].isspace() or second[0].isspace():
        return first + second
    # Chinese takes no space, except where it would run into a word, number or URL.
    spaced = language != "zh" or re.match("[A-Za-z0-9/]", first[-1])
    return f"{first} {second}" if spaced else first + second
