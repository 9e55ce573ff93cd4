"""Training on a CUDA GPU. `python -m training.benchmarks.gpu` runs these and the benchmarks."""

import os
import subprocess
import sys
import warnings
from dataclasses import replace
from random import Random

import numpy as np
import pytest
import torch

from rasa_s2stemp.config import parse_style
from rasa_s2stemp.models.moves import Origin, builtin_moves
from rasa_s2stemp.models.sorter import Sorter
from rasa_s2stemp.text.tokens import detokenize, tokenize
from rasa_s2stemp.training.data import TrainingData, load_data
from rasa_s2stemp.training.devices import has_bfloat16
from rasa_s2stemp.training.optimiser import Optimiser
from rasa_s2stemp.training.presets import RECIPES, Schedule
from rasa_s2stemp.training.process_group import ProcessGroup
from rasa_s2stemp.training.run import Run
from rasa_s2stemp.training.stages import Stages
from rasa_s2stemp.training.style import train_style
from tests import toy
from tests.models.networks import FORMS
from tests.training import brief, losses
from tests.training.commands import torchrun, train_arguments

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
SHORT = replace(
    RECIPES["paper"], **dict.fromkeys(("prior", "generator", "discriminator"), Schedule(13, 1e-3, 9, 7))
)


class OpenerSorter(Sorter):
    """Stands in for the sorter, whose base model a GPU host may lack. It knows one opener."""

    def __init__(self):
        self._moves = list(builtin_moves("en").values())

    def _row(self, tokens):
        start, plain = 2 * (tokens[0].lower() == "right"), [move.wordings for move in self._moves]
        text = detokenize(tokens[start:], "en")
        number = next((n for n, wordings in enumerate(plain) if text in wordings), None)
        return np.array(
            [number or 0, number is not None, 0, 1, start, len(tokens) - 1, 0, 0, 1, 0], dtype=float
        )


def paper(settings):
    """The one preset that trains with no reader."""
    return settings | {"device": "cuda", "preset": "paper"}


def assert_loads_without_a_gpu(model):
    code = (
        "import sys, pathlib; from rasa_s2stemp.store.networks import Networks; "
        "weights = Networks.load(pathlib.Path(sys.argv[1], 'question')).together().parameters(); "
        "assert all(weight.isfinite().all() for weight in weights)"
    )
    subprocess.run(
        [sys.executable, "-c", code, model], env=os.environ | {"CUDA_VISIBLE_DEVICES": ""}, check=True
    )


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("stage", ["prior", "wide prior", "generator"])
def test_gradients_are_the_cpus_but_for_rounding(stage, form):
    """The other stages sample, and each device has its own random numbers."""
    on_cpu, on_gpu = (losses.gradient(*losses.loss_of(stage, form, d)).cpu() for d in ("cpu", "cuda"))
    assert (on_gpu - on_cpu).norm() < 0.05 * on_cpu.norm()


@pytest.mark.parametrize("stage", losses.STAGES)
def test_each_stage_computes_in_bfloat16(stage):
    if not has_bfloat16(torch.device("cuda")):
        pytest.skip("the GPU has no bfloat16")
    (network, loss), kinds = losses.loss_of(stage, "default", "cuda"), set()
    for layer in network.modules():
        if isinstance(layer, torch.nn.Linear):
            layer.register_forward_hook(lambda _, __, output: kinds.add(output.dtype))
    assert losses.gradient(network, loss).isfinite().all()
    assert kinds == {torch.bfloat16}


@pytest.mark.parametrize("stage", losses.STAGES)
def test_a_step_waits_for_the_gpu_no_more_often_on_longer_sentences(stage):
    def waits(segments):
        network, loss = losses.loss_of(stage, "default", "cuda", segments)
        optimiser = Optimiser(network, 1e-3, ProcessGroup())
        optimiser.step(loss)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            torch.cuda.set_sync_debug_mode("warn")
            try:
                optimiser.step(loss)
            finally:
                torch.cuda.set_sync_debug_mode("default")
        return sum("called a synchronizing" in str(warning.message) for warning in caught)

    assert waits(segments=10) <= waits(segments=2)


def test_the_generator_learns_a_voice_on_a_gpu():
    sentences = [("Right", ",", *tokenize(text[0].lower() + text[1:])) for text in toy.sentences("question")]
    data = TrainingData("en", sentences, [1] * len(sentences), [])
    stages = Stages(Run("toy", torch.device("cuda"), Random(0)), RECIPES["default"], data, None)
    table, _, networks = stages.learn_voice(OpenerSorter(), "question")
    written = [each.text for each in table.wordings if each.origin is Origin.GENERATOR]
    assert len(written) > 30 and all(text.startswith("Right, ") for text in written)
    assert all(weight.is_cpu for weight in networks.together().parameters())


def test_fine_tuning_is_interrupted_and_resumes(tmp_path, settings):
    def train(checkpoints=None, **more):
        config = parse_style("question", paper(settings) | more)
        return train_style(config, load_data(config), SHORT, checkpoints)

    origin = train().save(tmp_path / "origin")
    with brief.watched() as whole:
        train(init_from=origin)
    with brief.watched(stop_after=6), pytest.raises(KeyboardInterrupt):
        train(tmp_path / "checkpoints", init_from=origin)
    with brief.watched() as rest:
        train(tmp_path / "checkpoints", init_from=origin).save(tmp_path / "out")
    assert len(rest) == len(whole) - 6
    assert_loads_without_a_gpu(tmp_path / "out")


@pytest.mark.skipif(torch.cuda.device_count() < 2, reason="needs two GPUs")
def test_two_gpus_train_one_style(tmp_path, settings):
    assert "on the CUDA in 2 processes" in torchrun(
        "-m", "rasa_s2stemp", *train_arguments(tmp_path, paper(settings))
    )
    assert_loads_without_a_gpu(tmp_path / "out")
