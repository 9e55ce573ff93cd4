"""The reader's base model inside a stored style, for ``bundle_encoder``.

The base model is stored, not the tuned reader, so that a later release's adapter can use it too.
"""

from pathlib import Path

import numpy as np

from rasa_s2stemp.models.base_model import BASE_MODELS, SHIPPED, checked_weights, copy_model, reader_error
from rasa_s2stemp.store.folders import READER_FOLDER, replacing
from rasa_s2stemp.store.manifest import read_manifest


def find_reader(style: Path, language: str) -> Path | None:
    """In the style's own folder, or in another style's of the same model."""
    name = READER_FOLDER.format(language=language)
    return style / name if (style / name).is_dir() else min(style.parent.glob(f"*/{name}"), default=None)


def base_to_bundle(language: str, source: Path | None = None) -> tuple[Path, dict[str, np.ndarray]]:
    """Its folder and weights. Raises EncoderError, so call it before training too."""
    try:
        base = BASE_MODELS[language].folder(source)
        return base, checked_weights(language, base, SHIPPED / language)
    except Exception as error:
        raise reader_error(language, error) from error


def ensure_bundled(style: Path, source: Path | None = None, shared: bool = True) -> None:
    """Store the base model in a style that asks for it, unless it is ``shared`` with another that has it.

    ``source`` is a copy from another model. Raises EncoderError or ModelError.
    """
    manifest = read_manifest(style)
    language = manifest.language
    if not manifest.bundle_encoder or (shared and find_reader(style, language)):
        return
    base, weights = base_to_bundle(language, source)
    with replacing(style / READER_FOLDER.format(language=language)) as folder:
        copy_model(base, weights, folder)
