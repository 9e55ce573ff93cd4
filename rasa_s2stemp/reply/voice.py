"""One loaded style, and the steps from a message to its reply."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from rasa_s2stemp.config import BuiltinStyle
from rasa_s2stemp.reply.choose import Chooser
from rasa_s2stemp.reply.language import is_understood
from rasa_s2stemp.reply.result import Reply, declined
from rasa_s2stemp.reply.screen import Screen, shared_screen
from rasa_s2stemp.store.bundle import find_reader
from rasa_s2stemp.store.manifest import Manifest, read_manifest
from rasa_s2stemp.text.pieces import MAX_MESSAGE_CHARACTERS
from rasa_s2stemp.text.tokens import tokenize

if TYPE_CHECKING:
    from rasa_s2stemp.reply.pipeline import Pipeline

# Why a check declines a message of a kind.
_UNSUITED = {
    ("positive", "bad"): "bad_news",
    ("sympathy", "good"): "no_setback",
    ("sympathy", "plain"): "no_setback",
}
# Answering these once fills the dictionaries and caches that load on first use.
_WARM_UP = {"en": "I had a good meeting.", "zh": "我开了一个很好的会。"}


@dataclass(frozen=True)
class Voice:
    """A loaded style. It has networks of its own, the built-in wordings, or both, tried in that order."""

    settings: Manifest | BuiltinStyle
    screen: Screen
    pipeline: "Pipeline | None"
    chooser: Chooser | None

    @classmethod
    def of(
        cls, settings: Manifest | BuiltinStyle, pipeline: "Pipeline | None" = None, reader: Path | None = None
    ) -> "Voice":
        screen = shared_screen(settings.language, reader)
        chooser = (
            Chooser(settings.check, settings.reply, screen) if "builtin" in settings.reply.sources else None
        )
        voice = cls(settings, screen, pipeline, chooser)
        voice._answer(_WARM_UP[settings.language], (), "")
        return voice

    @classmethod
    def load(cls, folder: Path) -> "Voice":
        settings = read_manifest(folder)
        pipeline = load_pipeline(folder) if isinstance(settings, Manifest) else None
        return cls.of(settings, pipeline, find_reader(folder, settings.language))

    def reply(
        self, message: str, recent: Sequence[str] = (), history: Sequence[str] = (), beside: str = ""
    ) -> Reply:
        """As ``Responder.reply``. ``beside`` is the authored text that the reply will go out with."""
        if len(message) > MAX_MESSAGE_CHARACTERS:
            return declined("long_message")
        if message.lstrip().startswith(("/", "EXTERNAL: ")):
            return declined("payload")
        if not (tokens := tokenize(message)):
            return declined("empty_message")
        verdict = self.screen.judge(message)
        vocabulary = self.pipeline.style.vocabulary if self.pipeline else ()
        if verdict.sensitive or self.screen.any_grave(history):
            reply = declined("sensitive")
        elif not is_understood(tokens, self.settings.language, vocabulary):
            reply = declined("not_understood")
        elif reason := _UNSUITED.get((self.settings.check, verdict.kind)):
            reply = declined(reason)
        elif (self.settings.check, verdict.kind) == ("positive", "plain"):
            # Only the reader's own moves can tell a plan, which may get good wishes, from a request.
            reply = self.chooser.reply(message, recent, beside) if self.chooser else declined("bad_news")
        else:
            reply = self._answer(message, recent, beside)
        return replace(reply, kind=verdict.kind)

    def _answer(self, message: str, recent: Sequence[str], beside: str) -> Reply:
        own = declined("no_candidate")
        if self.pipeline and set(self.settings.reply.sources) != {"builtin"}:
            own = self.pipeline.reply(message, recent)
        if own.text is not None or self.chooser is None:
            return own
        ours = self.chooser.reply(message, recent, beside)
        return replace(ours, candidates=(*ours.candidates, *own.candidates))


def load_pipeline(folder: Path) -> "Pipeline":
    # These import torch, which the built-in styles do without.
    from rasa_s2stemp.reply.pipeline import Pipeline
    from rasa_s2stemp.store.style import Style

    return Pipeline(Style.load(folder))
