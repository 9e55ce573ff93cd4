"""The Python interface: load a model, ask it for replies."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from rasa_s2stemp.errors import S2STempError, UnknownStyleError, did_you_mean
from rasa_s2stemp.reply.load import load_style
from rasa_s2stemp.reply.result import Reply
from rasa_s2stemp.reply.style import Style
from rasa_s2stemp.store.archive import open_styles
from rasa_s2stemp.store.manifest import read_manifest


class Responder:
    """The styles of one model. Threads can share one.

    ``load``, ``styles`` and ``reply`` are public; the rest serves the package's own server.
    """

    def __init__(self, styles: Iterable[Style]) -> None:
        self._styles = {style.name: style for style in styles}

    @classmethod
    def load(cls, path: str | Path = "models") -> "Responder":
        """Load "builtin", a Rasa archive, the newest in a folder of them, or a folder of styles."""
        with open_styles(path) as model:
            return cls.from_folders(model.styles)

    @classmethod
    def from_folders(
        cls, folders: Iterable[Path], on_error: Callable[[str, S2STempError], None] | None = None
    ) -> "Responder":
        """Given ``on_error``, a style that can't be loaded is reported to it by name, and skipped."""
        styles = []
        for folder in folders:
            name = folder.name
            try:
                name = read_manifest(folder).name
                styles.append(load_style(folder))
            except S2STempError as error:
                if on_error is None:
                    raise
                on_error(name, error)
        return cls(styles)

    @property
    def styles(self) -> tuple[str, ...]:
        return tuple(self._styles)

    def reply(
        self, message: str, style: str, recent: Sequence[str] = (), history: Sequence[str] = ()
    ) -> Reply:
        """The best reply in that style.

        It repeats nothing from ``recent``, the bot's latest texts. ``history`` has the user's earlier
        messages, oldest first: after a grave one, there is no reply.
        """
        recent, history = ([texts] if isinstance(texts, str) else list(texts) for texts in (recent, history))
        return self.style(style).reply(message, recent, history)

    def style(self, style: str) -> Style:
        if style not in self._styles:
            raise UnknownStyleError(f"The model has no style {style!r}. {did_you_mean(style, self.styles)}")
        return self._styles[style]
