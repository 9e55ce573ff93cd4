"""The Python interface: load a model, ask it for replies."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from rasa_s2stemp.errors import ModelError, S2STempError, UnknownStyleError, did_you_mean
from rasa_s2stemp.reply.pipeline import Pipeline
from rasa_s2stemp.reply.result import Reply
from rasa_s2stemp.store.archive import open_model
from rasa_s2stemp.store.manifest import Manifest
from rasa_s2stemp.store.style import Style

# Answering these once fills the dictionaries and caches that load on first use.
_WARM_UP = {"en": "I had a good meeting.", "zh": "我开了一个很好的会。"}


class Responder:
    """The styles of one model. Threads can share one.

    ``load``, ``styles`` and ``reply`` are public; the rest serves the package's own server.
    """

    def __init__(self, pipelines: Iterable[Pipeline]) -> None:
        self._pipelines = {pipeline.style.manifest.name: pipeline for pipeline in pipelines}

    @classmethod
    def load(cls, path: str | Path = "models") -> "Responder":
        """Load a Rasa archive, the newest in a folder of them, or a folder from ``s2stemp train``."""
        with open_model(path) as model:
            if not model.styles:
                raise ModelError(
                    f"{model.path} has no style. Add rasa_s2stemp.S2STempComponent to config.yml and train."
                )
            return cls.from_folders(model.styles)

    @classmethod
    def from_folders(
        cls, folders: Iterable[Path], on_error: Callable[[str, S2STempError], None] | None = None
    ) -> "Responder":
        """Given ``on_error``, a style that can't be loaded is reported to it by name, and skipped."""
        pipelines = []
        for folder in folders:
            name = folder.name
            try:
                name = Manifest.read(folder).name
                pipelines.append(Pipeline(Style.load(folder)))
            except S2STempError as error:
                if on_error is None:
                    raise
                on_error(name, error)
        for pipeline in pipelines:
            pipeline.reply(_WARM_UP[pipeline.style.manifest.language])
        return cls(pipelines)

    @property
    def styles(self) -> tuple[str, ...]:
        return tuple(self._pipelines)

    def reply(self, message: str, style: str, recent: Sequence[str] = ()) -> Reply:
        """The best reply in that style. It repeats nothing from ``recent``, the bot's latest texts."""
        return self.pipeline(style).reply(message, [recent] if isinstance(recent, str) else recent)

    def check(self, style: str) -> str:
        return self.pipeline(style).style.manifest.check

    def language(self, style: str) -> str:
        return self.pipeline(style).style.manifest.language

    def pipeline(self, style: str) -> Pipeline:
        if style not in self._pipelines:
            raise UnknownStyleError(f"The model has no style {style!r}. {did_you_mean(style, self.styles)}")
        return self._pipelines[style]
