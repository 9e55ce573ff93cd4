"""How a response opts in: ``s2stemp`` in its metadata, or among a custom action's arguments."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from rasa_s2stemp.config import MAX_STYLES, style_names
from rasa_s2stemp.errors import ConfigError, did_you_mean
from rasa_s2stemp.nlg.render import has_placeholder
from rasa_s2stemp.store.domain import Responses, Variation

KEYS = ("style", "mode", "rate", "per", "shadow")
MODES = ("append", "prepend", "replace")
REPLACE_REFUSED = "mode 'replace' would drop a placeholder's value, so the text is sent as written."


@dataclass(frozen=True)
class Options:
    styles: tuple[str, ...]  # The first that answers wins.
    mode: str = "append"
    rate: float = 1.0
    per: str = "reply"
    shadow: bool = False

    def drops_a_value(self, variation: Variation) -> bool:
        return self.mode == "replace" and has_placeholder(variation.get("text") or "")


def read_options(variation: Variation, from_action: object = None) -> Options | None:
    """None if no style is asked for. An action's keys override the domain's. Raises ConfigError."""
    metadata = variation.get("metadata")
    authored = metadata.get("s2stemp") if isinstance(metadata, dict) else None
    settings = authored if from_action is None else from_action
    if settings is None or settings is False:
        return None
    if not isinstance(settings, dict):
        raise ConfigError("'s2stemp' must be false or settings such as {style: question}.")
    if isinstance(authored, dict):
        settings = {**authored, **settings}
    for key in settings:
        if key not in KEYS:
            raise ConfigError(f"'s2stemp' has an unknown key {str(key)[:100]!r}. {did_you_mean(key, KEYS)}")
    if not (styles := style_names(settings.get("style"))):
        raise ConfigError(f"'s2stemp' needs 'style': the name of a style, or a list of up to {MAX_STYLES}.")
    options = Options(styles, **{key: value for key, value in settings.items() if key != "style"})
    if options.mode not in MODES:
        raise ConfigError(f"'s2stemp' has an unknown mode. {did_you_mean(options.mode, MODES)}")
    if type(options.rate) not in (int, float) or not 0 <= options.rate <= 1:
        raise ConfigError("'s2stemp' needs a 'rate' from 0 to 1.")
    if options.per not in ("reply", "conversation"):
        raise ConfigError("'s2stemp' needs 'per' to be 'reply' or 'conversation'.")
    if not isinstance(options.shadow, bool):
        raise ConfigError("'s2stemp' needs 'shadow' to be true or false.")
    return options


def review(responses: Responses, styles: Collection[str] | None) -> list[str]:
    """Warnings about responses that won't come out as their author meant.

    With ``styles`` None, style names are not checked.
    """
    warnings = (
        f"Response {name!r}: {fault}"
        for name, variations in responses.items()
        for variation in variations
        for fault in _faults(variation, styles)
    )
    return list(dict.fromkeys(warnings))


def _faults(variation: Variation, styles: Collection[str] | None) -> Iterator[str]:
    metadata = variation.get("metadata")
    if isinstance(metadata, dict) and metadata.get("template") == "jinja":
        yield "Jinja templates are not rendered."
    if isinstance(variation.get("condition"), str):
        yield "a condition written as a predicate never applies."
    try:
        options = read_options(variation)
    except ConfigError as error:
        yield str(error)
        return
    if options and options.drops_a_value(variation):
        yield REPLACE_REFUSED
    for style in options.styles if options else ():
        if styles is not None and style not in styles:
            yield f"the model has no style {style!r}. {did_you_mean(style, styles)}"
