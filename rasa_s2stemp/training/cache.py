"""Trained styles kept by content, so that the same data and settings are never trained twice."""

import logging
from dataclasses import replace
from pathlib import Path

from rasa_s2stemp.config import StyleConfig
from rasa_s2stemp.errors import ModelError
from rasa_s2stemp.store.folders import folder_name, open_style, style_folder
from rasa_s2stemp.store.manifest import read_manifest
from rasa_s2stemp.store.style import read_sorted_table, store_style
from rasa_s2stemp.training.data import TrainingData
from rasa_s2stemp.training.fingerprint import digest, fingerprint
from rasa_s2stemp.training.presets import RECIPES
from rasa_s2stemp.training.style import train_and_save

logger = logging.getLogger(__name__)


def cached_style(config: StyleConfig, data: TrainingData, cache: Path, previous: Path | None = None) -> Path:
    """The folder of a style trained on this data, training it if the cache has none that is whole.

    ``previous`` is an earlier version of the style. Unlike ``init_from``, it is no reason to train: it
    only serves as the start if training is needed anyway.

    Its reply settings are those of the run that trained it; ``store_style`` puts in the current ones.
    """
    key = fingerprint(config, data, RECIPES[config.preset])
    if config.init_from is not None:
        with open_style(config.init_from, config.name) as start:
            return _reuse_or_train(replace(config, init_from=start), data, key, cache / digest(key, start))
    if previous is None or (cache / key / folder_name(config.name)).exists():
        return _reuse_or_train(config, data, key, cache / key)
    return _reuse_or_train(replace(config, init_from=previous), data, key, cache / digest(key, previous))


def _reuse_or_train(config: StyleConfig, data: TrainingData, key: str, model: Path) -> Path:
    folder = style_folder(model, config.name)
    if folder.exists():
        try:
            read_sorted_table(folder, read_manifest(folder))
        except ModelError as error:
            logger.warning("Ignoring the cached copy. %s", error)
        else:
            logger.info("Style %r is unchanged: reusing %s.", config.name, folder)
            return folder
    start = read_manifest(config.init_from) if config.init_from else None
    if start and start.training and start.training.fingerprint == key:
        logger.info("Style %r is unchanged: reusing the one that it would start from.", config.name)
        return store_style(start, model, config.init_from)
    return train_and_save(config, data, model, scratch=model.parent)
