"""Training on a CUDA GPU. `python -m training.bench.gpu` runs these and the benchmarks."""

import os
import subprocess
import sys
import warnings

import pytest
import torch

from rasa_s2stemp.training.devices import has_bfloat16
from rasa_s2stemp.training.optimiser import Optimiser
from rasa_s2stemp.training.team import Team
from tests import toy
from tests.models.networks import FORMS
from tests.training import brief, losses
from tests.training.commands import torchrun, train_arguments

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


def assert_serves_without_a_gpu(model):
    """Past the screen, whose base model a GPU host may have no way to download."""
    code = (
        "import sys, pathlib; from rasa_s2stemp.reply.pipeline import Pipeline, Style; "
        "pipeline = Pipeline(Style.load(pathlib.Path(sys.argv[1], 'question'))); "
        "[print(pipeline.reply(line).text) for line in sys.stdin]"
    )
    command = [sys.executable, "-c", code, model]
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    output = subprocess.check_output(command, input="\n".join(toy.MESSAGES), env=environment, text=True)
    assert sum(thing in reply for thing, reply in zip(toy.THINGS, output.splitlines(), strict=True)) > 12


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
        optimiser = Optimiser(network, 1e-3, Team())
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


def test_a_style_trained_on_a_gpu_serves_on_a_cpu(tmp_path, settings, train):
    train("question", settings | {"device": "cuda", "sources": "generated"}).save(tmp_path / "out")
    assert_serves_without_a_gpu(tmp_path / "out")


def test_fine_tuning_is_interrupted_and_resumes(tmp_path, settings):
    settings |= {"device": "cuda", "init_from": brief.train(settings).save(tmp_path / "origin")}
    with brief.watched() as whole:
        brief.train(settings)
    with brief.watched(stop_after=6), pytest.raises(KeyboardInterrupt):
        brief.train(settings, tmp_path / "checkpoints")
    with brief.watched() as rest:
        style = brief.train(settings, tmp_path / "checkpoints")
    assert len(rest) == len(whole) - 6
    assert all(weight.is_cpu and weight.isfinite().all() for weight in brief.weights(style).values())


@pytest.mark.skipif(torch.cuda.device_count() < 2, reason="needs two GPUs")
def test_two_gpus_train_one_style(tmp_path, settings):
    arguments = train_arguments(tmp_path, settings | {"device": "cuda", "sources": "generated"})
    assert "on the CUDA in 2 processes" in torchrun("-m", "rasa_s2stemp", *arguments)
    assert_serves_without_a_gpu(tmp_path / "out")
