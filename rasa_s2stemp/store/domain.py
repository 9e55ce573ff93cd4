"""Reading the responses of a Rasa domain from its YAML files, without Rasa."""

import logging
import os
import re
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.constructor import SafeConstructor

from rasa_s2stemp.errors import DataError

logger = logging.getLogger(__name__)

Variation = dict[str, Any]
Responses = dict[str, list[Variation]]

# What Rasa accepts under these keys in an NLG reply.
_TYPES = {"text": str, "id": str, "image": str, "custom": dict, "attachment": dict}
_LISTS_OF_MAPPINGS = ("buttons", "elements")


def read_responses(path: Path) -> Responses:
    """The responses in a domain file, or in every YAML file under a folder. Raises DataError."""
    responses = _merge_folder(path) if path.is_dir() else responses_of(_read_yaml(path), path)
    if not responses:
        raise DataError(f"The domain {path} has no responses.")
    return responses


def responses_of(domain: object, where: object) -> Responses:
    """A parsed domain's responses, checked so that Rasa will accept each one. Raises DataError."""
    responses = (domain.get("responses") or {}) if isinstance(domain, dict) else {}
    if not isinstance(responses, dict):
        raise DataError(f"{where}: 'responses' must map names to lists of variations.")
    for name, variations in responses.items():
        if not isinstance(name, str) or not _is_list_of_mappings(variations):
            raise DataError(f"{where}: response {name!r} must be a list such as [{{text: Hello}}].")
        for key, value in (item for variation in variations for item in variation.items()):
            fits = isinstance(value, _TYPES.get(key, object))
            if key in _LISTS_OF_MAPPINGS:
                fits = _is_list_of_mappings(value)
            if value is not None and not fits:
                raise DataError(f"{where}: {key!r} of response {name!r} can't be {value!r}.")
    return responses


def _is_list_of_mappings(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _merge_folder(folder: Path) -> Responses:
    """As in Rasa, files come in the file system's order, the first to define a name keeps it, and
    a file that can't be parsed is skipped."""
    merged: Responses = {}
    for parent, _, names in os.walk(folder, followlinks=True):
        for file in (Path(parent, name) for name in names if name.endswith((".yml", ".yaml"))):
            try:
                content = _read_yaml(file)
            except DataError as error:
                logger.warning("%s Skipping the file.", error)
                continue
            responses = responses_of(content, file)
            for name in sorted(responses.keys() & merged.keys()):
                logger.warning("Response %r is defined twice. Ignoring the one in %s.", name, file)
            merged = {**responses, **merged}
    return merged


class _Constructor(SafeConstructor):
    """Expands environment variables in unquoted text that holds a ``${NAME}``, as Rasa does."""

    def construct_scalar(self, node: Any) -> Any:
        text = super().construct_scalar(node)
        if node.style or not re.search(r"\$\{.*\}", text):
            return text
        expanded = os.path.expandvars(text)
        if unset := re.search(r"(?<!\S)\$\{.*?\}", expanded):
            raise ValueError(f"the environment variable {unset[0]} is not set")
        return expanded


def _read_yaml(file: Path) -> Any:
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _Constructor
    try:
        text = file.read_text(encoding="utf-8")
        if text.isascii():  # Rasa reads \uXXXX in an ASCII file as that character, however it is quoted.
            halves = text.encode().decode("raw_unicode_escape")
            text = halves.encode("utf-16", "surrogatepass").decode("utf-16")
        return yaml.load(text)
    except OSError as error:
        raise DataError(f"Can't read the domain {file}: {error.strerror}.") from None
    except (RecursionError, ValueError, YAMLError) as error:
        raise DataError(f"Can't parse {file}: {' '.join(str(error).split())}.") from None
