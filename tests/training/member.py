"""What each process of a group does. It leaves what it found in a folder named after its rank."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest
import torch

from rasa_s2stemp.errors import TrainingError
from rasa_s2stemp.training.presets import Schedule
from rasa_s2stemp.training.process_group import joined
from tests.styles import reading_each_sentence_once
from tests.training import brief


def gradients(settings, extended):
    """Those of each update of a training that is free of chance and of rounding to bfloat16.

    The rate is 0, or Adam would magnify the rounding. An epoch of the corpus ends in a batch of one.
    """
    still = {stage: Schedule(41 if stage == "prior" else 13, 0, 9, most_steps=3) for stage in brief.STAGES}
    recipe = replace(brief.RECIPE if extended else brief.PAPER_RECIPE, **still, dropout=0, top_words=1)
    found = []

    def record(parameters, _):
        found.append([parameter.grad.clone() for parameter in parameters])

    with (
        mock.patch("torch.nn.utils.clip_grad_norm_", record),
        mock.patch("rasa_s2stemp.training.devices.has_bfloat16", return_value=False),
    ):
        brief.train(settings if extended else settings | {"preset": "paper"}, recipe=recipe)
    return found


def main(folder, settings):
    with joined("cpu") as group, reading_each_sentence_once():
        own = folder / str(group.rank)
        own.mkdir()
        found = {extended: gradients(settings, extended) for extended in (False, True)}
        whole = brief.train(settings)
        found["whole"] = brief.weights(whole)
        whole.save(own / "model")
        for updates in (10, 13):
            with brief.watched(stop_after=updates), pytest.raises(KeyboardInterrupt):
                brief.train(settings, own / "checkpoints")
        with brief.watched() as updates:
            found["resumed"] = brief.weights(brief.train(settings, own / "checkpoints"))
        found["updates"] = len(updates)
        with pytest.raises(TrainingError) as refusal:
            brief.train(settings | {"seed": group.rank})
        torch.save(found | {"refusal": str(refusal.value)}, own / "found.pt")


if __name__ == "__main__":
    main(Path(sys.argv[1]), json.loads(sys.argv[2]))
