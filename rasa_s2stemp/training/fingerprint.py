"""Hashes of content, which name cached styles and checkpoints."""

import hashlib
from pathlib import Path

from rasa_s2stemp.config import StyleConfig
from rasa_s2stemp.store.manifest import FORMAT_VERSION
from rasa_s2stemp.training.data import TrainingData
from rasa_s2stemp.training.presets import RECIPE_VERSION, Recipe

_DECISIVE = ("name", "preset", "check", "seed", "encoder", "bundle_encoder", "max_minutes")


def fingerprint(config: StyleConfig, data: TrainingData, recipe: Recipe) -> str:
    """Of all that decides the weights, but for the style that training starts from, and where files lie."""
    settings = [getattr(config, key) for key in _DECISIVE]
    encoder = Path(config.encoder).expanduser() if config.encoder else None
    return digest((FORMAT_VERSION, RECIPE_VERSION, settings, recipe, data), encoder)


def digest(value: object, model: Path | None = None) -> str:
    """Of a value, and of the weights under a folder."""
    found = hashlib.sha256(repr(value).encode())
    for file in sorted(model.rglob("*.safetensors")) + sorted(model.rglob("*.bin")) if model else ():
        found.update(file.read_bytes())
    return found.hexdigest()[:24]
