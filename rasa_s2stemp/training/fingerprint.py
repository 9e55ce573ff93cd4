"""Hashes of content, which name cached styles and checkpoints."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from rasa_s2stemp.config import StyleConfig
from rasa_s2stemp.errors import ModelError
from rasa_s2stemp.store.manifest import FORMAT_VERSION
from rasa_s2stemp.training.data import TrainingData
from rasa_s2stemp.training.presets import RECIPE_VERSION, Recipe

_DECISIVE = ("name", "preset", "check", "seed", "encoder", "bundle_encoder", "max_minutes")


def fingerprint(config: StyleConfig, data: TrainingData, recipe: Recipe) -> str:
    """A hash of all that decides the weights, but for the style that training starts from.

    Where the files lie and how they were saved doesn't count.
    """
    settings = [getattr(config, key) for key in _DECISIVE]
    files: Iterable[Path] = ()
    if config.encoder and (folder := Path(config.encoder).expanduser()).is_dir():
        files = sorted(filter(Path.is_file, folder.rglob("*")))
    return _digest((FORMAT_VERSION, RECIPE_VERSION, settings, recipe, data), files)


def with_origin(key: object, origin: Path | None = None) -> str:
    """A hash of ``key`` and of the stored style that training starts from, if any."""
    return _digest(key, [origin / "weights.safetensors"] if origin else [])


def _digest(value: object, files: Iterable[Path]) -> str:
    digest = hashlib.sha256(repr(value).encode())
    for file in files:
        try:
            digest.update(file.read_bytes())
        except OSError as error:
            raise ModelError(f"Can't read {file}: {error.strerror}.") from None
    return digest.hexdigest()[:24]
