"""Trainings that take a moment, for tests of the machinery and not of what is learned."""

from contextlib import contextmanager
from dataclasses import replace
from random import Random
from unittest import mock

import torch

from rasa_s2stemp.config import parse_style
from rasa_s2stemp.models.discriminator import Discriminator
from rasa_s2stemp.models.templates import TemplatePool
from rasa_s2stemp.training import loop
from rasa_s2stemp.training.data import load_data
from rasa_s2stemp.training.discriminator import GAN
from rasa_s2stemp.training.optimiser import Optimiser
from rasa_s2stemp.training.presets import RECIPES, Schedule
from rasa_s2stemp.training.run import Run
from rasa_s2stemp.training.style import train_style
from tests.models import networks

STAGES = ("prior", "generator", "discriminator", "adversarial")
# Seven steps a stage, and three adversarial ones of two updates each. Batches are odd, to divide unevenly.
RECIPE = replace(
    RECIPES["tiny"],
    dropout=0.2,
    **{stage: Schedule(13, 1e-2, 9, most_steps=3 if stage == "adversarial" else 7) for stage in STAGES},
)
PAPER_RECIPE = replace(
    RECIPE, architecture=replace(RECIPE.architecture, informed=False, copying=False), extended=False
)
UPDATES = 3 * 7 + 3 * 2


def train(settings, checkpoints=None, recipe=None):
    """With ``preset: paper`` it needs no reader, and so no download."""
    config = parse_style("question", {"device": "cpu"} | settings)
    recipe = recipe or (PAPER_RECIPE if config.preset == "paper" else RECIPE)
    return train_style(config, load_data(config), recipe, checkpoints)


def weights(style):
    return style.networks.together().state_dict()


def assert_same(first, second):
    torch.testing.assert_close(weights(first), weights(second), rtol=0, atol=0)
    assert (first.manifest, first.table) == (second.manifest, second.table)


@contextmanager
def watched(stop_after=None):
    """Makes a checkpoint at every step and lists the updates. After that many, it presses Ctrl-C."""
    updates, step = [], Optimiser.step

    def watched_step(optimiser, *arguments, **keywords):
        if len(updates) == stop_after:
            raise KeyboardInterrupt
        updates.append(optimiser.network)
        step(optimiser, *arguments, **keywords)

    with mock.patch.object(Optimiser, "step", watched_step), mock.patch.object(loop, "CHECKPOINT_SECONDS", 0):
        yield updates


def untrained_gan(form, device):
    generator = networks.generator(form).to(device)
    discriminator = Discriminator(generator.architecture, networks.WORDS).to(device)
    run, recipe = Run("toy", torch.device(device), Random(0)), replace(RECIPE, extended=form == "default")
    return GAN(run, recipe, generator, discriminator, TemplatePool([((1, 2), (0, 1))], 3))
