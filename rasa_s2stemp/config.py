"""The settings of a style, as users write them in config.yml or in the file of ``--config``."""

import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, ValidationError, convert

from rasa_s2stemp.errors import ConfigError, did_you_mean

LANGUAGES = ("en", "zh")
PRESETS = ("default", "tiny", "paper")
BUILTIN_STYLES = ("question", "positive", "sympathy")
CHECKS = (*BUILTIN_STYLES, "none")
SOURCES = ("generated", "corpus", "builtin")
DEVICES = ("auto", "cpu", "cuda", "mps")
MAX_NAME_LENGTH = 64
MAX_STYLES = 8  # of one response

_REPLY_KEYS = ("sources", "blocked_words", "threshold")
_PATHS = ("corpus", "pairs", "init_from", "model")
_CHOICES = {"language": LANGUAGES, "preset": PRESETS, "check": CHECKS, "device": DEVICES, "sources": SOURCES}
_Text = Annotated[str, Meta(pattern=r"\S")]
# Each key of a style, its type, and that type in plain words.
_KEYS: dict[str, tuple[Any, str]] = {
    **dict.fromkeys((*_PATHS, *_CHOICES, "encoder"), (_Text, "text")),
    "sources": (Annotated[tuple[str, ...], Meta(min_length=1)], f"at least one of {', '.join(SOURCES)}"),
    "blocked_words": (tuple[_Text, ...], "a list of words or phrases"),
    "bundle_encoder": (bool, "true or false"),
    "seed": (Annotated[int, Meta(ge=0, lt=2**32)], f"a whole number from 0 to {2**32 - 1}"),
    "threshold": (Annotated[float, Meta(ge=0, le=1)], "a number from 0 to 1"),
    "max_minutes": (Annotated[float, Meta(gt=0, le=sys.float_info.max)], "a number of minutes, above 0"),
}


@dataclass(frozen=True)
class ReplySettings:
    """The settings that act at reply time. Changing one needs no new weights."""

    sources: tuple[str, ...] = ("generated", "corpus")
    blocked_words: tuple[str, ...] = ()
    threshold: float | None = None


@dataclass(frozen=True)
class StyleConfig:
    """One style. ``None`` leaves a choice to the data (language) or to the reader (encoder)."""

    name: str
    corpus: Path
    pairs: Path | None = None
    language: str | None = None
    preset: str = "default"
    check: str = "none"
    seed: int = 0
    encoder: str | None = None
    bundle_encoder: bool = False
    device: str = "auto"
    reply: ReplySettings = ReplySettings()
    init_from: Path | None = None
    max_minutes: float | None = None


@dataclass(frozen=True)
class ReadyStyle:
    """A style that was trained elsewhere. ``reply`` has the reply settings that replace its own."""

    name: str
    model: Path
    reply: Mapping[str, Any]


@dataclass(frozen=True)
class BuiltinStyle:
    """A style with no corpus. ``check`` says which of the built-in ones it is."""

    name: str
    check: str
    reply: ReplySettings = ReplySettings(sources=("builtin",))
    bundle_encoder: bool = False
    language: str = "en"


@dataclass(frozen=True)
class ComponentConfig:
    styles: tuple[StyleConfig, ...]
    suggest: tuple[str, ...]
    ready: tuple[ReadyStyle, ...] = ()
    builtin: tuple[BuiltinStyle, ...] = ()

    @property
    def names(self) -> list[str]:
        return [style.name for styles in (self.styles, self.ready, self.builtin) for style in styles]


def parse_style(name: object, settings: object) -> StyleConfig:
    """Check the settings of a style that is to be trained. Raises ConfigError."""
    name, values, reply = _parse(name, settings)
    if "model" in values:
        raise ConfigError(f"Style {name!r}: 'model' is for config.yml. To train from one, use 'init_from'.")
    if "corpus" not in values:
        raise ConfigError(f"Style {name!r} needs 'corpus', a file of sentences in the style.")
    style = StyleConfig(name, reply=ReplySettings(**reply), **values)
    check_builtin_source(name, style.check, style.reply)
    return style


def parse_component(settings: Mapping[str, Any]) -> ComponentConfig:
    """Check the component's entry in config.yml. Style keys beside ``styles`` apply to every style."""
    shareable = _KEYS.keys() - {"corpus", "pairs", "check", "model"}
    _refuse_unknown(settings, {"styles", "suggest", *shareable}, "S2STempComponent has an unknown key")
    if not isinstance(styles := settings.get("styles"), Mapping) or not styles:
        raise ConfigError("S2STempComponent needs 'styles', such as {question: {}}.")
    shared = {key: value for key, value in settings.items() if key in shareable}
    trained, ready, builtin = [], [], []
    for name, own in styles.items():
        merged = {**shared, **(own or {})} if isinstance(own, Mapping | None) else own
        name, values, reply = _parse(name, merged)
        given = [key for key in own or () if own[key] is not None and key not in _REPLY_KEYS]
        if "model" in values:
            if extra := [key for key in given if key != "model"]:
                raise ConfigError(f"Style {name!r} has a trained 'model', so it can't have {extra[0]!r}.")
            ready.append(ReadyStyle(name, values["model"], reply))
        elif "corpus" in values:
            trained.append(parse_style(name, merged))
        else:
            kept = {key: values[key] for key in ("check", "language", "bundle_encoder") if key in values}
            if extra := [key for key in given if key not in kept]:
                raise ConfigError(f"Style {name!r} needs 'corpus' to train on, since it has {extra[0]!r}.")
            reply.setdefault("sources", ("builtin",))
            builtin.append(BuiltinStyle(name, reply=ReplySettings(**reply), **kept))
            check_builtin_source(name, builtin[-1].check, builtin[-1].reply, trained=False)
    suggest = _listed(settings.get("suggest") or [])
    _refuse_unknown(suggest, list(styles), "'suggest' names an unknown style")
    return ComponentConfig(tuple(trained), tuple(suggest), tuple(ready), tuple(builtin))


def check_builtin_source(name: str, check: str, reply: ReplySettings, trained: bool = True) -> None:
    """Raises ConfigError if the style asks for built-in wordings that don't exist, or has nothing to say."""
    has_wordings, asks = check in BUILTIN_STYLES, "builtin" in reply.sources
    ours = f"the name or check of a built-in style: {', '.join(BUILTIN_STYLES)}"
    if not trained and not (has_wordings and asks):
        instead = "'builtin' among its 'sources'" if has_wordings else ours
        raise ConfigError(f"Style {name!r} needs 'corpus', a file of sentences in the style, or {instead}.")
    if asks and not has_wordings:
        raise ConfigError(f"Style {name!r} can't have the source 'builtin' without {ours}.")


def style_names(value: object) -> tuple[str, ...]:
    """The names in a response's ``style``, or none if it is neither a name nor a short list of them."""
    names = value if isinstance(value, list) else [value]
    valid = len(names) <= MAX_STYLES and all(isinstance(name, str) for name in names)
    return tuple(map(str, names)) if valid else ()


def _parse(name: object, settings: object) -> tuple[str, dict[str, Any], dict[str, Any]]:
    """The name, the settings that act before reply time, and the others."""
    if not isinstance(name, str) or not name.strip() or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise ConfigError(f"A style's name is text of 1 to {MAX_NAME_LENGTH} characters, not {name!r}.")
    where = f"Style {name!r}"
    if not isinstance(settings, Mapping):
        raise ConfigError(f"{where} needs settings such as {{corpus: styles/{name}.txt}}, not {settings!r}.")
    _refuse_unknown(settings, _KEYS, f"{where} has an unknown key")
    values = {key: _value(key, given, where) for key, given in settings.items() if given is not None}
    values.setdefault("check", name.lower() if name.lower() in CHECKS else "none")
    return name, values, {key: values.pop(key) for key in _REPLY_KEYS if key in values}


def _value(key: str, given: object, where: str) -> Any:
    (kind, in_words), is_list = _KEYS[key], key in ("sources", "blocked_words")
    try:
        value = convert(_listed(given) if is_list else str(given) if isinstance(given, Path) else given, kind)
    except ValidationError:
        raise ConfigError(f"{where}: {key!r} can't be {given!r}. It must be {in_words}.") from None
    if key in _CHOICES:
        value = tuple(map(str.lower, value)) if is_list else value.lower()
        _refuse_unknown(_listed(value), _CHOICES[key], f"{where}: {key!r} can't be")
    if key == "encoder" and value.lower() == "none":
        return "none"
    return Path(value).expanduser() if key in _PATHS else value


def _listed(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _refuse_unknown(names: Collection[Any], known: Collection[str], complaint: str) -> None:
    for name in names:
        if name not in known:
            raise ConfigError(f"{complaint} {name!r}. {did_you_mean(name, known)}")
