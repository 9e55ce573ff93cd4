"""One version of a bot: its responses and, once loaded, its styles."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from rasa_s2stemp.errors import EncoderError, ModelError, S2STempError
from rasa_s2stemp.store.archive import Model, unpack
from rasa_s2stemp.store.domain import Responses

if TYPE_CHECKING:
    from rasa_s2stemp.reply.responder import Responder


@dataclass(frozen=True)
class Styles:
    """The styles that loaded, and the error of each that didn't. ``None`` as a name stands for all."""

    responder: "Responder | None" = None
    errors: dict[str | None, S2STempError] = field(default_factory=dict)

    @property
    def names(self) -> tuple[str, ...]:
        return self.responder.styles if self.responder else ()

    @property
    def encoders(self) -> set[int]:
        """The identities of their encoders, which models may share."""
        voices = map(self.responder.style, self.names) if self.responder else ()
        return {id(voice.pipeline.style.encoder) for voice in voices if voice.pipeline}

    @property
    def damage(self) -> str | None:
        """What is wrong with the model itself. A missing encoder is this machine's fault instead."""
        return next((str(e) for e in self.errors.values() if not isinstance(e, EncoderError)), None)


@dataclass(eq=False)
class Bot:
    model: Model | None
    responses: Responses
    styles: Styles | None = None  # None while they are not in memory.
    damage: str | None = None  # Outlives the styles, so that a bad model is not tried at every turn.
    failures: int = 0
    retry_at: float = math.inf
    named_at: float | None = None  # When a request last said that Rasa runs this one.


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
            from rasa_s2stemp.reply.responder import Responder

            responder = Responder.from_folders(unpacked.styles, on_error=note)
    except Exception as error:
        return Styles(errors={None: ModelError(f"Can't load the styles of {model.path.name}: {error}")})
    return Styles(responder, errors)
