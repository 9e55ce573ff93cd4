"""Trained styles kept by content, so that the same data and settings are never trained twice."""

import hashlib
import logging
from dataclasses import replace
from pathlib import Path

from rasa_s2stemp.config import ReplySettings, StyleConfig
from rasa_s2stemp.errors import ModelError
from rasa_s2stemp.store.folders import style_folder
from rasa_s2stemp.store.manifest import FORMAT_VERSION
from rasa_s2stemp.store.style import Style
from rasa_s2stemp.training.data import TrainingData
from rasa_s2stemp.training.presets import RECIPE_VERSION, recipe_for
from rasa_s2stemp.training.style import train_style

logger = logging.getLogger(__name__)


def cached_style(config: StyleConfig, data: TrainingData, cache: Path) -> Path:
    """The folder of a style trained on this data, training it if the cache has none that is whole.

    Its reply settings are those of the run that trained it; ``copy_style`` puts in the current ones.
    """
    model = cache / _key(config, data)
    folder = style_folder(model, config.name)
    if folder.exists():
        try:
            Style.without_encoder(folder)
        except ModelError as error:
            logger.warning("Ignoring the cached copy. %s", error)
        else:
            logger.info("Style %r is unchanged: reusing %s.", config.name, folder)
            return folder
    return train_style(config, data).save(model)


def _key(config: StyleConfig, data: TrainingData) -> str:
    """A hash of all that decides the weights. Where the files lie and how they were saved doesn't."""
    settings = replace(config, corpus=Path(), pairs=None, language=None, device="auto", reply=ReplySettings())
    recipe = recipe_for(config.preset, len(data.sentences))
    digest = hashlib.sha256(repr((FORMAT_VERSION, RECIPE_VERSION, settings, recipe, data)).encode())
    if config.encoder and (folder := Path(config.encoder).expanduser()).is_dir():
        for file in sorted(filter(Path.is_file, folder.rglob("*"))):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:24]
