"""The user's latest message."""

import re
from dataclasses import asdict, dataclass, replace
from typing import Any

from rasa_sdk import Tracker

from .ordinals import ORDINAL

_QUOTED = re.compile(r"""["“]([^"”]+)["”]|(?<!\w)['‘](.+?)['’](?!\w)""")
# The extractor sometimes runs a name or a topic on into the time that follows it.
_TIME_AT_END = re.compile(
    r"(?:^|,? )(?:(?:for |on )?(?:today|tomorrow)\b|(?:on|next|this) \w+day\b|next week\b|at \d).*", re.I
)
_ONLINE = re.compile(
    r"(?:(?<=\bon )|(?<=\bvia )|(?<=\bover )|(?=\w+ (?:call|meeting)))\b(?:teams|zoom|google meet|webex)\b",
    re.I,
)
_NEGATION = re.compile(r"(?<!why )\b(?:no(?! problem| worries)|not|never|don['’]?t)\b", re.I)
_YES = re.compile(r"\W*(?:yes|yeah|yep|yup|perfect|go ahead)\b(?!.*(?:\bbut\b|\bwait\b|\?))", re.I)
_APPROVAL = (
    "great|good|fine|perfect|lovely|brilliant|excellent|awesome|wonderful|fantastic|super|cool|nice|ideal|"
    "ok|okay|sure|works|spot on"
)
_COURTESY = "thanks?|you|cheers|ta|please|that['’]?s|that|looks|sounds|all|(?:so|very) much|a lot|for me|bye"
# "Great, thanks" is thanks to the classifier, which can't know that the bot has just asked for a yes.
_APPROVES = re.compile(rf"(?=.*\b(?:{_APPROVAL})\b)(?:\W*\b(?:{_APPROVAL}|{_COURTESY})\b)+[^\w?]*", re.I)


@dataclass(frozen=True)
class Entity:
    kind: str
    start: int
    end: int


@dataclass(frozen=True)
class Message:
    text: str
    intent: str = "inform"
    confidence: float = 1.0
    entities: tuple[Entity, ...] = ()

    @classmethod
    def latest(cls, tracker: Tracker) -> "Message":
        """Whatever the extractor says, a quote is a topic, "the last one" an ordinal and Zoom a place."""
        parsed = tracker.latest_message
        text, intent = parsed.get("text") or "", parsed.get("intent") or {}
        if text.startswith("/"):  # a payload
            return cls("", intent.get("name") or "")
        sure = [Entity("topic", *match.span(match.lastindex or 0)) for match in _QUOTED.finditer(text)]
        sure += [Entity("ordinal", *match.span()) for match in ORDINAL.finditer(text)]
        sure += [Entity("place", *match.span()) for match in _ONLINE.finditer(text)]
        entities = list(sure)
        for found in parsed.get("entities") or []:
            kind, start, end = found["entity"], found["start"], found["end"]
            if kind != "time" and (tail := _TIME_AT_END.search(text[start:end])):
                end = start + tail.start()
            if start < end and not any(start < other.end and other.start < end for other in sure):
                entities.append(Entity(kind, start, end))
        return cls(text, intent.get("name") or "", intent.get("confidence") or 0.0, tuple(entities))

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Message":
        return replace(cls(**stored), entities=tuple(Entity(**entity) for entity in stored["entities"]))

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def means(self, *intents: str, confidence: float = 0.0) -> bool:
        return self.intent in intents and self.confidence >= confidence

    @property
    def is_yes(self) -> bool:
        said = _YES.match(self.text) or _APPROVES.fullmatch(self.text)
        return (self.means("affirm") or bool(said)) and not self.negates

    @property
    def is_no(self) -> bool:
        return self.means("deny") or (self.means("affirm", "cancel_meeting") and self.negates)

    @property
    def negates(self) -> bool:
        return _NEGATION.search(self.text) is not None

    def values(self, kind: str) -> list[str]:
        return [self.text[entity.start : entity.end] for entity in self.entities if entity.kind == kind]

    def value(self, kind: str) -> str | None:
        return next(iter(self.values(kind)), None)

    def without(self, *kinds: str) -> str:
        """The text with those entities blanked, so that "room 3" or "the Friday seminar" is no time."""
        text = self.text
        for entity in self.entities:
            if entity.kind in (*kinds, "ordinal"):
                text = text[: entity.start] + "_" * (entity.end - entity.start) + text[entity.end :]
        return text

    def only(self, start: int, end: int) -> "Message":
        """That span of the message. Spaces stand for what came before, so that entities keep their places."""
        entities = tuple(
            replace(entity, start=max(entity.start, start), end=min(entity.end, end))
            for entity in self.entities
            if entity.start < end and start < entity.end
        )
        return replace(self, text=" " * start + self.text[start:end], entities=entities)

    def apart_from(self, start: int, end: int) -> "Message":
        entities = (*self.only(0, start).entities, *self.only(end, len(self.text)).entities)
        return replace(
            self, text=self.text[:start] + "_" * (end - start) + self.text[end:], entities=entities
        )
