"""One loaded style, and the steps from a message to its reply."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rasa_s2stemp.config import BuiltinStyle
from rasa_s2stemp.models.moves import Wording, builtin_moves
from rasa_s2stemp.reply.choose import Chooser
from rasa_s2stemp.reply.overrides import NO_OVERRIDES, PINNED, Overrides, key_of
from rasa_s2stemp.reply.reasons import Reason, Source
from rasa_s2stemp.reply.result import Reply, declined
from rasa_s2stemp.reply.screen import Screen, shared_screen
from rasa_s2stemp.store.bundle import find_reader
from rasa_s2stemp.store.manifest import Manifest, read_manifest
from rasa_s2stemp.text.language import is_understood
from rasa_s2stemp.text.pieces import MAX_MESSAGE_CHARACTERS
from rasa_s2stemp.text.tokens import tokenize

if TYPE_CHECKING:
    from rasa_s2stemp.reply.pipeline import Pipeline

# Why a check declines a message of a kind.
_UNSUITED = {
    ("positive", "bad"): Reason.BAD_NEWS,
    ("sympathy", "good"): Reason.NO_SETBACK,
    ("sympathy", "plain"): Reason.NO_SETBACK,
}
# Answering these once fills the dictionaries and caches that load on first use.
_WARM_UP = {"en": "I had a good meeting.", "zh": "我开了一个很好的会。"}


@dataclass(frozen=True)
class Style:
    """A loaded style. It has networks of its own, the built-in wordings, or both, tried in that order."""

    settings: Manifest | BuiltinStyle
    screen: Screen
    pipeline: "Pipeline | None"
    chooser: Chooser | None

    @classmethod
    def of(
        cls, settings: Manifest | BuiltinStyle, pipeline: "Pipeline | None" = None, reader: Path | None = None
    ) -> "Style":
        screen = shared_screen(settings.language, reader)
        chooser = (
            Chooser(settings.check, settings.reply, screen) if "builtin" in settings.reply.sources else None
        )
        voice = cls(settings, screen, pipeline, chooser)
        voice._answer(_WARM_UP[settings.language], (), "")
        return voice

    @classmethod
    def load(cls, folder: Path) -> "Style":
        settings = read_manifest(folder)
        pipeline = load_pipeline(folder) if isinstance(settings, Manifest) else None
        return cls.of(settings, pipeline, find_reader(folder, settings.language))

    @property
    def name(self) -> str:
        return self.settings.name

    @property
    def check(self) -> str:
        return self.settings.check

    @property
    def language(self) -> str:
        return self.settings.language

    @property
    def threshold(self) -> float:
        given = self.settings.reply.threshold
        return getattr(self.settings, "threshold", 0.7) if given is None else given

    @property
    def sentences(self) -> list[tuple[str, ...]]:
        """The tokens of each training sentence. A built-in style has none."""
        return self.pipeline.style.sentences if self.pipeline else []

    @property
    def metrics(self) -> dict[str, Any]:
        """What training recorded: ``sentences``, ``pairs`` and ``curves``. A built-in style has none."""
        return getattr(self.settings, "metrics", {})

    def wordings(self) -> list[Wording]:
        """All that the style can say."""
        moves = [
            move
            for move in builtin_moves(self.language).values()
            if self.chooser and move.style == self.check
        ]
        return [Wording(move.name, text, "builtin") for move in moves for text in move.wordings]

    def reply(
        self,
        message: str,
        recent: Sequence[str] = (),
        history: Sequence[str] = (),
        beside: str = "",
        overrides: Overrides = NO_OVERRIDES,
    ) -> Reply:
        """As ``Responder.reply``. ``beside`` is the authored text that the reply will go out with."""
        if len(message) > MAX_MESSAGE_CHARACTERS:
            return declined(Reason.LONG_MESSAGE)
        if message.lstrip().startswith(("/", "EXTERNAL: ")):
            return declined(Reason.PAYLOAD)
        if not (tokens := tokenize(message)):
            return declined(Reason.EMPTY_MESSAGE)
        verdict = self.screen.judge(message)
        vocabulary = self.pipeline.style.vocabulary if self.pipeline else ()
        if verdict.sensitive or self.screen.any_grave(history):
            reply = declined(Reason.SENSITIVE)
        elif (pin := overrides.pins.get(key_of(message))) and not any(pin in said for said in recent):
            reply = Reply(pin, Source.CORPUS, 1.0, move=PINNED, wording=pin)
        elif not is_understood(tokens, self.settings.language, vocabulary):
            reply = declined(Reason.NOT_UNDERSTOOD)
        elif reason := _UNSUITED.get((self.settings.check, verdict.kind)):
            reply = declined(reason)
        elif (self.settings.check, verdict.kind) == ("positive", "plain"):
            # Only the reader's own moves can tell a plan, which may get good wishes, from a request.
            reply = (
                self.chooser.reply(message, recent, beside, overrides)
                if self.chooser
                else declined(Reason.BAD_NEWS)
            )
        else:
            reply = self._answer(message, recent, beside, overrides)
        return replace(reply, kind=verdict.kind)

    def _answer(
        self, message: str, recent: Sequence[str], beside: str, overrides: Overrides = NO_OVERRIDES
    ) -> Reply:
        own = declined(Reason.NO_CANDIDATE)
        if self.pipeline and set(self.settings.reply.sources) != {"builtin"}:
            own = self.pipeline.reply(message, recent)
        if own.text is not None or self.chooser is None:
            return own
        ours = self.chooser.reply(message, recent, beside, overrides)
        return replace(ours, candidates=(*ours.candidates, *own.candidates))


def load_pipeline(folder: Path) -> "Pipeline":
    # These import torch, which the built-in styles do without.
    from rasa_s2stemp.reply.pipeline import Pipeline
    from rasa_s2stemp.store.style import Style as Stored

    return Pipeline(Stored.load(folder))
