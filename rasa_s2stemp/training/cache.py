"""Trained styles kept by content, so that the same data and settings are never trained twice."""

import logging
from dataclasses import replace
from pathlib import Path

from rasa_s2stemp.config import StyleConfig
from rasa_s2stemp.errors import ModelError
from rasa_s2stemp.store.folders import copy_style, folder_name, open_style, style_folder
from rasa_s2stemp.store.style import Style
from rasa_s2stemp.training.data import TrainingData
from rasa_s2stemp.training.fingerprint import fingerprint, with_origin
from rasa_s2stemp.training.presets import recipe_for
from rasa_s2stemp.training.style import train_and_save

logger = logging.getLogger(__name__)


def cached_style(config: StyleConfig, data: TrainingData, cache: Path, previous: Path | None = None) -> Path:
    """The folder of a style trained on this data, training it if the cache has none that is whole.

    ``previous`` is an earlier version of the style. Unlike ``init_from``, it is no reason to train: it
    only serves as the start if training is needed anyway.

    Its reply settings are those of the run that trained it; ``copy_style`` puts in the current ones.
    """
    key = fingerprint(config, data, recipe_for(config.preset, len(data.sentences)))
    if config.init_from is not None:
        with open_style(config.init_from, config.name) as origin:
            return _reuse_or_train(
                replace(config, init_from=origin), data, key, cache / with_origin(key, origin)
            )
    if previous is None or (cache / key / folder_name(config.name)).exists():
        return _reuse_or_train(config, data, key, cache / key)
    return _reuse_or_train(replace(config, init_from=previous), data, key, cache / with_origin(key, previous))


def _reuse_or_train(config: StyleConfig, data: TrainingData, key: str, model: Path) -> Path:
    folder = style_folder(model, config.name)
    if folder.exists():
        try:
            Style.without_encoder(folder)
        except ModelError as error:
            logger.warning("Ignoring the cached copy. %s", error)
        else:
            logger.info("Style %r is unchanged: reusing %s.", config.name, folder)
            return folder
    if config.init_from and Style.without_encoder(config.init_from).manifest.fingerprint == key:
        logger.info("Style %r is unchanged: reusing the one that it would start from.", config.name)
        return copy_style(config.init_from, model, config.name, config.reply)
    return train_and_save(config, data, model, scratch=model.parent)
