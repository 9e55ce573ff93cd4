"""Reading an author's bans and pins from their YAML file."""

from pathlib import Path
from typing import Any

import msgspec
from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.constructor import SafeConstructor

from rasa_s2stemp.errors import DataError
from rasa_s2stemp.reply.overrides import Overrides, key_of

DEFAULT_PATH = Path("styles/overrides.yml")


class Pin(msgspec.Struct, forbid_unknown_fields=True):
    message: str
    reply: str


class Section(msgspec.Struct, forbid_unknown_fields=True):
    """What stands under a style's name. A key may be left with nothing under it."""

    banned_wordings: list[str] | None = None
    banned_moves: list[str] | None = None
    pins: list[Pin] | None = None


class _AsWritten(SafeConstructor):
    """Importing Rasa makes every YAML reader expand ``${NAME}``, which a pin would then send to users."""


_AsWritten.add_constructor("!env_var", _AsWritten.construct_scalar)


def load_as_written(content: str | bytes) -> Any:
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _AsWritten
    return yaml.load(content)


def read_overrides(path: Path, optional: bool = False) -> dict[str, Overrides]:
    """The overrides of each style, by its name. Raises DataError. Only an ``optional`` file may be absent."""
    try:
        return {} if optional and not path.exists() else parse_overrides(path.read_bytes(), path)
    except OSError as error:
        raise DataError(f"Can't read {path}: {error.strerror}.") from None


def parse_overrides(content: str | bytes, path: Path) -> dict[str, Overrides]:
    try:
        document = load_as_written(content)
    except (RecursionError, TypeError, ValueError, YAMLError) as error:
        raise DataError(f"{path} is not valid YAML in UTF-8: {' '.join(str(error).split())}") from None
    if not isinstance(document, dict | None):
        raise DataError(f"{path} must have the names of styles at its top level, such as 'question:'.")
    overrides = {}
    for style, section in (document or {}).items():
        try:
            overrides[str(style)] = _overrides(msgspec.convert(section, Section | None) or Section())
        except (msgspec.ValidationError, ValueError) as error:
            raise DataError(
                f"{path}, style {style!r}: {error}. A style takes the lists 'banned_wordings', "
                "'banned_moves' and 'pins', and a pin has a 'message' and a 'reply'."
            ) from None
    return overrides


def _overrides(section: Section) -> Overrides:
    pins: dict[str, str] = {}
    for pin in section.pins or ():
        if not (reply := pin.reply.strip()):
            raise ValueError(f"the pin for {pin.message!r} has a blank reply")
        if pins.setdefault(_key(pin.message), reply) != reply:
            raise ValueError(f"{pin.message!r} has two different pins")
    moves = frozenset(move.strip() for move in section.banned_moves or ())
    return Overrides(frozenset(map(_key, section.banned_wordings or ())), moves, pins)


def _key(text: str) -> str:
    if not (key := key_of(text)):
        raise ValueError(f"{text!r} has no words to go by")
    return key
