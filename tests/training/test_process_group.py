"""Two real processes, on the CPU."""

import json

import numpy as np
import pytest
import torch

from rasa_s2stemp import Responder
from rasa_s2stemp.store.manifest import read_manifest
from rasa_s2stemp.store.style import read_sorted_table
from tests import toy, voices
from tests.training import brief, member
from tests.training.commands import torchrun, train_arguments

QUICK = {"check": "sympathy"}  # which has the fewest built-in wordings to read


@pytest.fixture(scope="module")
def folder(tmp_path_factory, pytestconfig):
    folder = tmp_path_factory.mktemp("group")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(pytestconfig.rootpath)
        torchrun(
            "-m", "tests.training.member", str(folder), json.dumps(toy.write(folder, "question") | QUICK)
        )
    return folder


@pytest.fixture(scope="module")
def found(folder):
    return [torch.load(folder / rank / "found.pt", weights_only=True) for rank in "01"]


@pytest.mark.parametrize("extended", [False, True], ids=["paper", "extended"])
def test_every_stage_has_the_gradients_of_one_process(found, settings, extended):
    alone = member.gradients(settings | QUICK, extended)
    assert len(alone) == 3 * 5
    for process in found:
        torch.testing.assert_close(process[extended], alone, rtol=1e-3, atol=1e-5)


def test_both_end_with_the_same_weights_whether_interrupted_or_not(found):
    for process in found:
        assert process["updates"] == brief.UPDATES - 23
        for kind in ("whole", "resumed"):
            torch.testing.assert_close(process[kind], found[0]["whole"], rtol=0, atol=0)


def test_only_the_first_writes(folder):
    assert list(folder.glob("0/checkpoints/*/*"))
    assert not (folder / "1/checkpoints").exists()


def test_processes_with_different_settings_refuse_to_train(found):
    assert all("differ in their data or settings" in process["refusal"] for process in found)


def test_sorting_and_pairs_that_were_divided_come_back_in_order(folder, trained_dir):
    (_, vectors), (_, vectors_alone) = (
        read_sorted_table(model / "question", read_manifest(model / "question"))
        for model in (folder / "0/model", trained_dir)
    )
    assert all(map(np.array_equal, vectors, vectors_alone))


def test_the_command_under_torchrun(tmp_path):
    """Its one pair is too few to divide."""
    settings = voices.write(tmp_path, voices.COURTEOUS, {"I ran a race": voices.COURTEOUS[1]})
    output = torchrun("-m", "rasa_s2stemp", *train_arguments(tmp_path, settings))
    assert (output.count("in 2 processes"), output.count("Saved")) == (1, 1)
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["question"]
    style = Responder.load(tmp_path / "out").style("question")
    assert {wording.origin for wording in style.wordings()} == {"corpus", "generator"}
    assert style.reply(voices.NEWS[0]).text.startswith(voices.OPENINGS)
