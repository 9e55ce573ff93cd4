"""Starting from another style's weights, whatever its vocabulary."""

from dataclasses import replace

import torch
from torch import nn

from rasa_s2stemp.config import StyleConfig
from rasa_s2stemp.errors import ConfigError
from rasa_s2stemp.models.prior import Prior
from rasa_s2stemp.store.manifest import Manifest
from rasa_s2stemp.text.vocabulary import UNKNOWN, Vocabulary
from rasa_s2stemp.training.presets import Recipe, Schedule

_BY_WORD = ("cell.words.weight", "words.weight", "output.weight", "output.bias")


def fine_tuning_recipe(recipe: Recipe, config: StyleConfig, language: str, earlier: Manifest) -> Recipe:
    """The earlier style's sizes, with half the steps at half the rate. Raises ConfigError."""
    assert earlier.training
    for key, theirs, ours in (
        ("preset", earlier.training.preset, config.preset),
        ("language", earlier.language, language),
    ):
        if theirs != ours:
            raise ConfigError(
                f"Style {config.name!r} has the {key} {ours!r}, so it can't start from a style that has "
                f"the {key} {theirs!r}."
            )

    def gentler(full: Schedule) -> Schedule:
        return Schedule(full.batch, full.rate / 2, (full.epochs + 1) // 2, (full.most_steps + 1) // 2)

    stages = ("prior", "generator", "discriminator")
    schedules = {stage: gentler(getattr(recipe, stage)) for stage in stages}
    return replace(recipe, architecture=earlier.training.architecture, **schedules)  # type: ignore[arg-type]


def take_over(new: nn.Module, old: nn.Module, vocabulary: Vocabulary, old_vocabulary: Vocabulary) -> None:
    """Give a network the weights of one with another vocabulary. A word that is new keeps its fresh rows."""
    old_ids = torch.tensor(old_vocabulary.encode(vocabulary.forms))
    shared = (old_ids != UNKNOWN).nonzero().squeeze(1)
    theirs = old.state_dict()
    for key, ours in new.state_dict().items():
        if key in _BY_WORD:
            # The prior's softmax keeps its words in blocks.
            rows, old_rows = (
                t.flatten(0, 1) if isinstance(new, Prior) and "output" in key else t
                for t in (ours, theirs[key])
            )
            rows[shared.to(rows.device)] = old_rows[old_ids[shared]].to(rows.device)
        elif ours.shape == theirs[key].shape:
            ours.copy_(theirs[key])
