"""Reading the responses of a Rasa domain from its YAML files, without Rasa."""

import logging
from pathlib import Path
from typing import Any

from rasa_s2stemp.corpus.documents import Document, read_documents
from rasa_s2stemp.errors import DataError

logger = logging.getLogger(__name__)

Variation = dict[str, Any]
Responses = dict[str, list[Variation]]

# What Rasa accepts under these keys in an NLG reply.
_TYPES = {"text": str, "id": str, "image": str, "custom": dict, "attachment": dict}
_LISTS_OF_MAPPINGS = ("buttons", "elements")


def read_responses(path: Path) -> Responses:
    """The responses in a domain file, or in every YAML file under a folder. Raises DataError."""
    if not (responses := merged_responses(read_documents(path, serving=True))):
        raise DataError(f"The domain {path} has no responses.")
    return responses


def merged_responses(domain: dict[Path, Document]) -> Responses:
    """As in Rasa, the first file to define a name keeps it."""
    merged: Responses = {}
    for file, document in domain.items():
        for name, variations in responses_of(document, file).items():
            if merged.setdefault(name, variations) is not variations:
                logger.warning("Response %r is defined twice. Ignoring the one in %s.", name, file)
    return merged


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
