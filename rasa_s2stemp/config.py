"""The settings of a style, as users write them in config.yml or in the file of ``--config``."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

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


@dataclass(frozen=True)
class ReplySettings:
    """The settings that act at reply time. Changing one needs no new weights."""

    sources: tuple[str, ...] = ("generated", "corpus")
    blocked_words: tuple[str, ...] = ()
    threshold: float | None = None


@dataclass(frozen=True)
class StyleConfig:
    """One style. ``None`` leaves a choice to the data (language) or to the preset (encoder)."""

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


def parse_style(name: object, settings: object) -> StyleConfig:
    """Check one style's settings. Raises ConfigError."""
    name, values = _parse_values(name, settings)
    if "model" in values:
        raise ConfigError(
            f"Style {name!r}: 'model' is for config.yml. To train from a model, use 'init_from'."
        )
    if "corpus" not in values:
        raise ConfigError(f"Style {name!r} needs 'corpus', a file of sentences in the style.")
    values.setdefault("check", _default_check(name))
    reply = {key: values.pop(key) for key in _REPLY_KEYS if key in values}
    config = StyleConfig(name=name, reply=ReplySettings(**reply), **values)
    check_builtin_source(name, config.check, config.reply)
    return config


def style_names(value: object) -> tuple[str, ...]:
    """The names in a response's ``style``, or none if it is neither a name nor a short list of them."""
    names = value if isinstance(value, list) else [value]
    valid = len(names) <= MAX_STYLES and all(isinstance(name, str) for name in names)
    return tuple(map(str, names)) if valid else ()


def check_builtin_source(name: str, check: str, reply: ReplySettings) -> None:
    """Raises ConfigError if the style would fall back on built-in wordings that don't exist."""
    if "builtin" in reply.sources and check not in BUILTIN_STYLES:
        raise ConfigError(
            f"Style {name!r} can't have the source 'builtin'. There are built-in wordings only for "
            f"the checks {', '.join(BUILTIN_STYLES)}."
        )


def parse_component(settings: Mapping[str, Any]) -> ComponentConfig:
    """Check the component's entry in config.yml. Style keys beside ``styles`` apply to every style."""
    shared_keys = _PARSERS.keys() - {"corpus", "pairs", "check", "model"}
    _refuse_unknown(settings, {"styles", "suggest", *shared_keys}, "S2STempComponent")
    styles = settings.get("styles")
    if not isinstance(styles, Mapping) or not styles:
        raise ConfigError("S2STempComponent needs 'styles', such as {question: {}}.")
    shared = {key: value for key, value in settings.items() if key in shared_keys}
    trained, ready, builtin = [], [], []
    for name, own in styles.items():
        if isinstance(own, Mapping) and own.get("model") is not None:
            ready.append(_parse_ready(name, own, shared))
        elif own is None or (isinstance(own, Mapping) and own.get("corpus") is None):
            builtin.append(_parse_builtin(name, own or {}, shared))
        else:
            trained.append(parse_style(name, {**shared, **own} if isinstance(own, Mapping) else own))
    try:
        suggest = _list_of(_text)(settings.get("suggest") or [])
    except ValueError:
        raise ConfigError("'suggest' is a list of style names, such as [question].") from None
    for name in suggest:
        if name not in styles:
            raise ConfigError(f"'suggest' names an unknown style {name!r}. {did_you_mean(name, styles)}")
    return ComponentConfig(tuple(trained), suggest, tuple(ready), tuple(builtin))


def _parse_ready(name: object, own: Mapping[str, Any], shared: Mapping[str, Any]) -> ReadyStyle:
    name, values = _parse_values(name, {**shared, **own})
    for key in own:
        if key in values and key not in ("model", *_REPLY_KEYS):
            raise ConfigError(
                f"Style {name!r} has a 'model', which is already trained, so it can't have {key!r}."
            )
    return ReadyStyle(name, values["model"], {key: values[key] for key in _REPLY_KEYS if key in values})


def _parse_builtin(name: object, own: Mapping[str, Any], shared: Mapping[str, Any]) -> BuiltinStyle:
    name, values = _parse_values(name, {**shared, **own})
    check = values.get("check", _default_check(name))
    values.setdefault("sources", ("builtin",))
    reply = ReplySettings(**{key: values[key] for key in _REPLY_KEYS if key in values})
    needs = f"Style {name!r} needs 'corpus', a file of sentences in the style"
    for key in own:
        if key in values and key not in ("check", "language", "bundle_encoder", *_REPLY_KEYS):
            raise ConfigError(f"{needs}, since it has {key!r}. A built-in style is not trained.")
    if check not in BUILTIN_STYLES:
        raise ConfigError(f"{needs}, or the name or check of a built-in one: {', '.join(BUILTIN_STYLES)}.")
    if "builtin" not in reply.sources:
        raise ConfigError(f"{needs}, or 'builtin' among its 'sources'.")
    return BuiltinStyle(name, check, reply, values.get("bundle_encoder", False), values.get("language", "en"))


def _default_check(name: str) -> str:
    return name.lower() if name.lower() in CHECKS else "none"


def _parse_values(name: object, settings: object) -> tuple[str, dict[str, Any]]:
    if not isinstance(name, str) or not name.strip() or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise ConfigError(f"A style's name is text of 1 to {MAX_NAME_LENGTH} characters, not {name!r}.")
    where = f"Style {name!r}"
    if not isinstance(settings, Mapping):
        raise ConfigError(f"{where} needs settings such as {{corpus: styles/{name}.txt}}, not {settings!r}.")
    _refuse_unknown(settings, _PARSERS, where)
    values = {}
    for key, value in settings.items():
        if value is not None:
            try:
                values[key] = _PARSERS[key](value)
            except ValueError as error:
                raise ConfigError(f"{where}: {key!r} can't be {value!r}. {error}") from None
    return name, values


def _refuse_unknown(settings: Mapping[str, Any], known: Collection[str], where: str) -> None:
    for key in settings:
        if key not in known:
            raise ConfigError(f"{where} has an unknown key {key!r}. {did_you_mean(key, known)}")


def _text(value: object) -> str:
    if not isinstance(value, str | Path) or not str(value).strip():
        raise ValueError("It must be text.")
    return str(value)


def _path(value: object) -> Path:
    return Path(_text(value)).expanduser()


def _choice(choices: tuple[str, ...]) -> Callable[[object], str]:
    def parse(value: object) -> str:
        if str(value).lower() not in choices:
            raise ValueError(did_you_mean(value, choices))
        return str(value).lower()

    return parse


def _list_of(parse_item: Callable[[object], str]) -> Callable[[object], tuple[str, ...]]:
    return lambda value: tuple(map(parse_item, value if isinstance(value, list | tuple) else [value]))


def _sources(value: object) -> tuple[str, ...]:
    sources = _list_of(_choice(SOURCES))(value)
    if not sources:
        raise ValueError(f"Name at least one of: {', '.join(SOURCES)}.")
    return sources


def _encoder(value: object) -> str:
    return "none" if _text(value).lower() == "none" else _text(value)


def _flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError("It must be true or false.")
    return value


def _seed(value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not 0 <= value < 2**32:
        raise ValueError(f"It must be a whole number from 0 to {2**32 - 1}.")
    return int(value)


def _share(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise ValueError("It must be a number from 0 to 1.")
    return float(value)


def _minutes(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value < math.inf:
        raise ValueError("It must be a number of minutes, above 0.")
    return float(value)


_PARSERS: dict[str, Callable[[object], Any]] = {
    "corpus": _path,
    "pairs": _path,
    "language": _choice(LANGUAGES),
    "preset": _choice(PRESETS),
    "check": _choice(CHECKS),
    "seed": _seed,
    "encoder": _encoder,
    "bundle_encoder": _flag,
    "device": _choice(DEVICES),
    "init_from": _path,
    "max_minutes": _minutes,
    "model": _path,
    "sources": _sources,
    "blocked_words": _list_of(_text),
    "threshold": _share,
}
