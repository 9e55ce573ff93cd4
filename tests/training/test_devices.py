"""What can be told about the GPU's code without a GPU."""

import subprocess
import sys

import pytest
import torch

from rasa_s2stemp.errors import TrainingError
from rasa_s2stemp.training.batch_sizes import fill_cards
from rasa_s2stemp.training.devices import pick_device
from rasa_s2stemp.training.presets import recipe_for
from tests.models.networks import FORMS
from tests.training import brief, losses
from tests.training.commands import train_arguments

GIGABYTE = 2**30
# docs/training.md tells users to install only the others on a GPU host.
NOT_FOR_TRAINING = (
    "jinja2 msgspec prometheus_client rapidfuzz rasa ruamel sanic scipy sentence_transformers sklearn "
    "tensorflow transformers"
).split()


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
    paper = recipe_for("paper", 0)
    grown = [
        fill_cards(paper, 500_000, 500_000, memory * GIGABYTE, cards)
        for memory, cards in [(1, 1), (24, 1), (80, 1), (80, 8)]
    ]
    sizes = [recipe.prior.batch for recipe in grown]
    assert sizes == sorted(set(sizes))
    assert sizes[0] == paper.prior.batch
    assert all(getattr(grown[-1], stage).steps(500_000) >= 1000 for stage in brief.STAGES)
    small = recipe_for("default", 500)
    assert fill_cards(small, 500, 100, 80 * GIGABYTE, 8) == small


def test_the_command_trains_without_the_heavy_packages(tmp_path, settings):
    script = (
        f"import sys; sys.modules.update(dict.fromkeys({NOT_FOR_TRAINING})); "
        "from rasa_s2stemp.cli.main import main; sys.exit(main())"
    )
    # Twice the pairs, so that enough are held out to calibrate the threshold by replying.
    pairs = tmp_path / "data/question.tsv"
    _, rows = pairs.read_text().split("\n", 1)
    pairs.write_text(pairs.read_text() + "".join(f"well {row}\n" for row in rows.splitlines()))
    settings |= {"preset": "default", "encoder": "none", "max_minutes": 1e-6}
    command = [sys.executable, "-c", script, *train_arguments(tmp_path, settings)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "held-out messages" in done.stderr
