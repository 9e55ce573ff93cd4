"""Authored responses as Rasa would send them: choosing a variation and filling its placeholders."""

import random
import re
from collections.abc import Mapping
from typing import Any

from rasa_s2stemp.store.domain import Variation

FILLED_KEYS = ("text", "image", "custom", "buttons", "attachment", "quick_replies")

_PLACEHOLDER = re.compile(r"\{[^\n{}]+\}")
_BRACES = re.compile(r"\{\{(?P<quoted>[^\n{}]+)\}\}|\{\{|\}\}|\{(?P<name>[^\n{}]+)\}|\{")


def choose(variations: list[Variation], channel: str | None, slots: Mapping[str, Any]) -> Variation | None:
    """A random one of the most specific variations that apply. A channel outranks a condition."""
    plain = [variation for variation in variations if variation.get("condition") is None]
    met = [variation for variation in variations if _holds(variation.get("condition"), slots)]
    for wanted in (channel, None):
        for group in (met, plain):
            if fitting := [variation for variation in group if variation.get("channel") == wanted]:
                return random.choice(fitting)
    return None


def render(variation: Variation, values: Mapping[str, Any]) -> dict[str, Any]:
    """The reply for a variation, without the keys that only steer Rasa or us."""
    reply = {
        key: _fill(value, values) if values and key in FILLED_KEYS else value
        for key, value in variation.items()
        if value is not None and key not in ("channel", "condition")
    }
    if isinstance(metadata := reply.get("metadata"), dict) and "s2stemp" in metadata:
        reply["metadata"] = {key: value for key, value in metadata.items() if key != "s2stemp"}
        if not reply["metadata"]:
            del reply["metadata"]
    return reply


def has_placeholder(text: str) -> bool:
    return any(match["name"] for match in _BRACES.finditer(text))


def _holds(condition: object, slots: Mapping[str, Any]) -> bool:
    if not condition or not isinstance(condition, list):
        return False
    return all(
        isinstance(part, dict) and _folded(slots.get(str(part.get("name")))) == _folded(part.get("value"))
        for part in condition
    )


def _folded(value: object) -> object:
    return value.casefold() if isinstance(value, str) else value


def _fill(value: Any, values: Mapping[str, Any]) -> Any:
    if isinstance(value, str):
        return _fill_text(value, values)
    if isinstance(value, list):
        return [_fill(item, values) for item in value]
    if isinstance(value, dict):
        return {key: _fill(item, values) for key, item in value.items()}
    return value


def _fill_text(text: str, values: Mapping[str, Any]) -> str:
    """Fill ``{name}`` and halve doubled braces. As in Rasa it is all or nothing: the text stays as
    written if a name is unknown, if braces nest, or if ``{{this}}`` stands beside a placeholder."""

    def substitute(match: re.Match[str]) -> str:
        if match["name"]:
            name, *path = match["name"].split("][")  # {order][id} reaches inside a slot.
            value = values[name]
            for key in path:
                value = value[int(key) if key.isdecimal() else key]
            return format(value)
        if match["quoted"]:
            if has_placeholder(text):
                raise KeyError(match[0])
            return match[0][1:-1]
        if match[0] == "{" and "}" in _PLACEHOLDER.sub("", text[match.end() :]):
            raise KeyError(match[0])
        return match[0][0]

    try:
        return _BRACES.sub(substitute, text)
    except (LookupError, TypeError):
        return text
