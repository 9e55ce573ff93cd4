"""Reading the responses of a Rasa domain from its YAML files, without Rasa."""

import logging
from pathlib import Path
from typing import Any

import msgspec

from rasa_s2stemp.corpus.documents import Document, read_documents
from rasa_s2stemp.errors import DataError

logger = logging.getLogger(__name__)

Variation = dict[str, Any]
Responses = dict[str, list[Variation]]


class _Accepted(msgspec.Struct):
    """What Rasa accepts of a variation in an NLG reply."""

    text: str | None = None
    id: str | None = None
    image: str | None = None
    custom: dict[Any, Any] | None = None
    attachment: dict[Any, Any] | None = None
    buttons: list[dict[Any, Any]] | None = None
    elements: list[dict[Any, Any]] | None = None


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
        try:
            msgspec.convert({name: variations}, dict[str, list[_Accepted]])
        except msgspec.ValidationError as error:
            raise DataError(f"{where}: response {name!r} is no list like [{{text: Hi}}]. {error}.") from None
    return responses
