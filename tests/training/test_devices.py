"""What can be told about the GPU's code without a GPU."""

import pytest
import torch

from rasa_s2stemp.errors import TrainingError
from rasa_s2stemp.store.manifest import read_manifest
from rasa_s2stemp.training.batch_sizes import fill_cards
from rasa_s2stemp.training.devices import pick_device
from rasa_s2stemp.training.presets import RECIPES
from tests import processes
from tests.models.networks import FORMS
from tests.training import brief, losses
from tests.training.commands import train_arguments

GIGABYTE = 2**30
NOT_FOR_TRAINING = ["rasa", "sanic", "sentence_transformers", "sklearn", "tensorflow", "transformers"]


def test_an_absent_device_is_an_error():
    with pytest.raises(TrainingError, match="no such device"):
        pick_device("mps" if pick_device("auto").type == "cuda" else "cuda")


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("stage", losses.STAGES)
def test_a_step_reads_no_value_back_from_its_device(stage, form):
    """Tensors on the meta device have no values, so whatever would wait for a GPU raises here."""
    assert losses.gradient(*losses.loss_of(stage, form, "meta")).is_meta


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("stage", ["generator", "adversarial"])
def test_computing_the_padding_too_as_a_gpu_does_changes_nothing(stage, form, monkeypatch):
    monkeypatch.setattr("rasa_s2stemp.training.devices.has_bfloat16", lambda _: False)
    skipping = losses.gradient(*losses.loss_of(stage, form, "cpu"))
    for module in ("models.generator", "training.adversarial"):
        monkeypatch.setattr(f"rasa_s2stemp.{module}.places_of", lambda real: torch.arange(real.numel()))
    torch.testing.assert_close(losses.gradient(*losses.loss_of(stage, form, "cpu")), skipping)


def test_batches_grow_with_memory_and_cards_but_leave_a_stage_its_steps():
    paper = RECIPES["paper"]
    grown = [
        fill_cards(paper, 500_000, 500_000, memory * GIGABYTE, cards)
        for memory, cards in [(1, 1), (24, 1), (80, 1), (80, 8)]
    ]
    sizes = [recipe.prior.batch for recipe in grown]
    assert sizes == sorted(set(sizes))
    assert sizes[0] == paper.prior.batch
    assert all(getattr(grown[-1], stage).steps(500_000) >= 1000 for stage in brief.STAGES)
    small = RECIPES["default"]
    assert fill_cards(small, 500, 100, 80 * GIGABYTE, 8) == small


def test_a_host_with_no_rasa_and_no_download_trains_the_paper_preset(tmp_path, settings):
    arguments = train_arguments(tmp_path, settings | {"preset": "paper", "max_minutes": 1e-6})
    offline = {"HF_HOME": str(tmp_path / "empty"), "HF_HUB_OFFLINE": "1"}
    done = processes.run(*arguments, **offline, **processes.without(tmp_path, NOT_FOR_TRAINING))
    assert done.returncode == 0, done.stderr
    assert read_manifest(tmp_path / "out/question").training.architecture == RECIPES["paper"].architecture
