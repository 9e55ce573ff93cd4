"""One version of a bot: its responses and, once loaded, its styles."""

import math
import time
from dataclasses import dataclass, field

from rasa_s2stemp.errors import EncoderError, ModelError, S2STempError
from rasa_s2stemp.nlg.logs import logger, warn_once
from rasa_s2stemp.nlg.options import review
from rasa_s2stemp.reply.responder import Responder
from rasa_s2stemp.store.archive import Model, unpack
from rasa_s2stemp.store.domain import Responses

FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 5.0, 300.0


@dataclass(frozen=True)
class Styles:
    """The styles that loaded, and the error of each that didn't. ``None`` as a name stands for all."""

    responder: Responder | None = None
    errors: dict[str | None, S2STempError] = field(default_factory=dict)

    @property
    def names(self) -> tuple[str, ...]:
        return self.responder.styles if self.responder else ()

    @property
    def damage(self) -> str | None:
        """What is wrong with the model itself. A missing encoder is this machine's fault instead."""
        return next((str(e) for e in self.errors.values() if not isinstance(e, EncoderError)), None)


@dataclass(eq=False)
class Release:
    model: Model | None
    responses: Responses
    styles: Styles | None = None  # None while they are not in memory.
    damage: str | None = None  # Outlives the styles, so that a bad model is not tried at every turn.
    failures: int = 0
    retry_at: float = math.inf
    named_at: float = 0.0  # When a request last said that Rasa runs this one, if one has.

    @property
    def model_id(self) -> str | None:
        return self.model.model_id if self.model else None

    def load(self, styling: bool) -> None:
        """Bring the styles into memory, and log what won't come out as its author meant."""
        styles = load_styles(self.model) if self.model and styling else Styles()
        # The cause of a failure may go: the hub may come back, or the disk be cleared.
        pause = min(FIRST_RETRY_SECONDS * 2 ** min(self.failures, 10), LAST_RETRY_SECONDS)
        self.retry_at = time.monotonic() + pause if styles.errors else math.inf
        self.failures += bool(styles.errors)
        if self.styles and not set(self.styles.names) <= set(styles.names):
            return  # Trying again must not cost a style that works.
        self.styles, self.damage = styles, styles.damage
        if self.model and (styles.names or not styles.errors):
            logger.info("Loaded %s. Styles: %s.", self.model.path.name, ", ".join(styles.names) or "none")
        for warning in review(self.responses, styles.names if styling and not styles.errors else None):
            warn_once(warning)


def load_styles(model: Model) -> Styles:
    """Load a model's styles. Failures are returned in the result, never raised."""
    errors: dict[str | None, S2STempError] = {}

    def note(name: str, error: S2STempError) -> None:
        # A fresh error, because a traceback would keep half-loaded weights alive.
        errors[name] = type(error)(f"{model.path.name}, style {name!r}: {error}")

    try:
        with unpack(model) as unpacked:
            if not unpacked.styles:
                return Styles()
            responder = Responder.from_folders(unpacked.styles, on_error=note)
    except Exception as error:
        return Styles(errors={None: ModelError(f"Can't load the styles of {model.path.name}: {error}")})
    return Styles(responder, errors)
