"""What the styles made of each message: as Rasa recorded it, or replayed through a model."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from rasa_s2stemp.corpus.conversations import Conversation
from rasa_s2stemp.corpus.events import Event, as_text
from rasa_s2stemp.nlg.logs import log_failure
from rasa_s2stemp.nlg.turn import RECENT_MESSAGES, asks, why_not_ask
from rasa_s2stemp.reply.overrides import NO_OVERRIDES, Overrides
from rasa_s2stemp.reply.reasons import Reason
from rasa_s2stemp.reply.responder import Responder
from rasa_s2stemp.reply.result import declined


class Exchange(NamedTuple):
    conversation: Conversation
    position: int  # of the bot's message among the events, or of the user's if the bot sent none
    message: str
    style: str
    response: str
    reply: str  # the sentence, whether or not it went out
    move: str
    reason: str
    score: float | None
    whole: bool = False  # Release 0.1.0 didn't record the sentence, so ``reply`` is the whole response.

    @property
    def key(self) -> tuple[str, str, str]:
        """What a mark goes by."""
        return self.style, self.message, self.reply

    @property
    def answered(self) -> bool:
        """Whether the style stands by the sentence. A replay also keeps those under the threshold."""
        return bool(self.reply) and self.reason != Reason.LOW_SCORE


def recorded(conversation: Conversation) -> Iterator[Exchange]:
    message = ""
    for position, event in enumerate(conversation.events):
        if event.kind in ("user", "session_started"):
            message = event.text
        elif style := as_text(event.result.get("style")):
            reply, move, reason = (as_text(event.result.get(key)) for key in ("text", "move", "reason"))
            whole = not reply and not reason
            score = event.result.get("score")
            score = score if isinstance(score, int | float) and 0 <= score <= 1 else None
            reply = event.text if whole else reply
            yield Exchange(
                conversation, position, message, style, event.response, reply, move, reason, score, whole
            )


def replayed(
    conversation: Conversation, responder: Responder, overrides: Mapping[str, Overrides]
) -> Iterator[Exchange]:
    """Each style's answer to each message, as if the last response of the turn had asked for it."""
    events, recent, history = conversation.events, list[str](), list[str]()
    starts = [n for n, event in enumerate(events) if event.kind in ("user", "session_started")]
    for start, end in pairwise([*starts, len(events)]):
        if events[start].kind == "session_started":
            history = []
            continue
        said = [n for n in range(start, end) if events[n].kind == "bot" and events[n].text]
        texts = [authored(events[n]) for n in said]
        recent = [*reversed(texts), *recent][:RECENT_MESSAGES]
        message, position = events[start].text, max([start, *said])
        beside = "".join(texts[-1:])
        no_question = why_not_ask(events[position].in_form, beside, any(map(asks, texts[:-1])))
        for style in map(responder.style, responder.styles):
            if style.check == "question" and no_question:
                reply = declined(no_question)
            else:
                own = overrides.get(style.name, NO_OVERRIDES)
                try:
                    reply = style.reply(message, recent, history, beside, own)
                except Exception as error:  # As in the server, it costs only this reply.
                    log_failure("Replaying", error)
                    reply = declined(Reason.MODEL_ERROR)
            if reply.reason == Reason.LOW_SCORE:  # Marks on these show whether the threshold could be lower.
                reply = replace(reply, text=reply.candidates[0].text, move=reply.candidates[0].move)
            outcome = (reply.text or "", reply.move or "", str(reply.reason or ""), reply.score)
            yield Exchange(conversation, position, message, style.name, events[position].response, *outcome)
        history.append(message)


def authored(event: Event) -> str:
    """A bot's message without the sentence that was added to it."""
    added = "" if event.result.get("reason") else as_text(event.result.get("text"))
    return event.text.replace(added, "", 1).strip()
