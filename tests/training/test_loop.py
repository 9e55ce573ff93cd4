import math
from dataclasses import replace
from random import Random

import pytest
import torch

from rasa_s2stemp import Responder
from rasa_s2stemp.errors import TrainingError
from rasa_s2stemp.training.checkpoints import Checkpoints
from rasa_s2stemp.training.loop import fit
from rasa_s2stemp.training.presets import Schedule
from rasa_s2stemp.training.run import Run
from tests import toy
from tests.training import brief


def new_run(**fields):
    return Run("toy", torch.device("cpu"), Random(0), **fields)


def test_it_stops_early_and_keeps_the_best_weights():
    network, run, seen = torch.nn.Linear(1, 1), new_run(), []
    values = iter([3.0, 1.0, 2.0, 2.0, 2.0])

    def held_out_loss():
        seen.append(network.bias.item())
        return next(values)

    fit(run, "stage", network, Schedule(1, 0.1, 100), range(5), lambda _: network.bias.sum(), held_out_loss)
    assert [step for step, _ in run.curves["stage"]] == [5, 10, 15, 20, 25]
    assert network.bias.item() == seen[1] != seen[-1]


def test_it_neither_stops_during_a_warm_up_nor_goes_back_into_it():
    network, run, seen = torch.nn.Linear(1, 1), new_run(), []

    def rising():
        seen.append(network.bias.item())
        return float(len(seen))

    fit(
        run,
        "stage",
        network,
        Schedule(1, 0.1, 100),
        range(5),
        lambda _: network.bias.sum(),
        rising,
        warm_up=30,
    )
    assert run.curves["stage"][-1][0] == 45
    assert network.bias.item() == seen[5]


@pytest.mark.parametrize("stage", ["prior", "generator", "adversarial"])
def test_a_diverging_loss_is_an_error(settings, stage):
    """The extended recipe would undo the adversarial stage instead."""
    recipe = replace(brief.RECIPE, **{stage: Schedule(8, 1e38, 1, 3)}, extended=False)
    with pytest.raises(TrainingError, match=f"the {stage}.* diverged.*Try another 'seed'"):
        brief.train(settings, recipe=recipe)


def test_ruined_weights_never_reach_a_checkpoint(tmp_path):
    network, factors = torch.nn.Linear(1, 1), iter([1, 1, math.nan])
    run = new_run(checkpoints=Checkpoints(tmp_path))

    def loss(_):
        return network.bias.sum() * next(factors)

    with brief.watched(), pytest.raises(TrainingError, match="by step 3"):
        fit(run, "stage", network, Schedule(1, 0.1, 100), range(50), loss, lambda: 0.0)
    checkpoint = Checkpoints(tmp_path).load("stage")
    assert checkpoint.notes["step"] == 2
    assert checkpoint.tensors["weights 0"]["bias"].isfinite().all()


def test_stages_share_a_time_budget_and_an_interruption_does_not_renew_it(tmp_path):
    """Each step takes 100 of the 10,000 seconds."""

    def train():
        network, run = torch.nn.Linear(1, 1), new_run(budget=10_000, checkpoints=Checkpoints(tmp_path))

        def loss(_):
            run.started -= 100
            return network.bias.sum()

        for stage in ("prior", "generator", "discriminator"):
            fit(run, stage, network, Schedule(1, 0.1, 100), range(1000), loss, network.bias.item)
        return run

    with brief.watched(stop_after=50), pytest.raises(KeyboardInterrupt):
        train()
    run = train()
    assert [curve[-1][0] for curve in run.curves.values()] == pytest.approx([25, 45, 18], abs=2)
    assert 8000 < run.clock() < 10_000


def test_a_budget_that_is_far_too_small_still_gives_a_style_that_replies(settings, tmp_path, caplog):
    caplog.set_level("INFO", "rasa_s2stemp")
    style = brief.train(settings | {"max_minutes": 1e-6})
    assert [curve[-1][0] for curve in style.manifest.training.metrics["curves"].values()] == [5, 5, 5, 3]
    assert caplog.text.count("its share of 'max_minutes'") == 3
    assert toy.THINGS[0] in Responder.load(style.save(tmp_path)).reply(toy.MESSAGES[0], "question").text
