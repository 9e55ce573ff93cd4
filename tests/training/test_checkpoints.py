import signal
import subprocess
import time
from contextlib import contextmanager

import pytest

from rasa_s2stemp.cli.main import main
from tests import toy, voices
from tests.processes import S2STEMP
from tests.styles import contents
from tests.training import brief
from tests.training.commands import train_arguments


@pytest.fixture(scope="module")
def uninterrupted(tmp_path_factory):
    return brief.train(toy.write(tmp_path_factory.mktemp("toy"), "question"))


def interrupt(settings, folder, updates):
    with brief.watched(stop_after=updates), pytest.raises(KeyboardInterrupt):
        brief.train(settings, folder)


def test_interrupted_in_and_between_stages_it_repeats_no_step_and_ends_the_same(
    settings, tmp_path, uninterrupted
):
    spells = [0, 3, 4, 6, 4, 4, 2]
    for updates in spells:
        interrupt(settings, tmp_path, updates)
    with brief.watched() as updates:
        resumed = brief.train(settings, tmp_path)
    assert len(updates) == brief.UPDATES - sum(spells)
    brief.assert_same(resumed, uninterrupted)


def test_a_damaged_checkpoint_costs_only_the_work_from_there_on(settings, tmp_path, uninterrupted, caplog):
    interrupt(settings, tmp_path, 17)
    [file] = tmp_path.glob("*/generator.*")
    file.write_bytes(file.read_bytes()[:-100])
    with brief.watched() as updates:
        resumed = brief.train(settings, tmp_path)
    assert "generator is damaged" in caplog.text
    assert len(updates) == brief.UPDATES - 7
    brief.assert_same(resumed, uninterrupted)


def test_the_checkpoints_of_other_data_are_not_used(settings, tmp_path, uninterrupted):
    interrupt(settings | {"pairs": None}, tmp_path, 10)
    brief.assert_same(brief.train(settings, tmp_path), uninterrupted)


def test_a_killed_command_leaves_no_model_and_resumes(tmp_path, courteous_voice, caplog):
    settings = voices.write(tmp_path, voices.COURTEOUS)
    arguments, out = train_arguments(tmp_path, settings), tmp_path / "out"
    with subprocess.Popen([*S2STEMP, *arguments]) as process:
        while not list(out.glob(".checkpoints-*/*/prior.safetensors")) and process.poll() is None:
            time.sleep(0.02)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert main(["generate", "--model", str(out), "--style", "question", "hello"]) == 2

    assert main(arguments) == 0
    assert "Resuming" in caplog.text
    assert "prior done" not in caplog.text
    assert [path.name for path in out.iterdir()] == ["question"]
    assert contents(out / "question") == contents(courteous_voice)


@contextmanager
def no_room_beyond(size):
    """The system refuses to write past that many bytes of a file, part way through as on a full disk."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_full_disk_gets_one_line_and_costs_neither_the_old_style_nor_the_training(
    settings, tmp_path, uninterrupted, capsys
):
    arguments = train_arguments(tmp_path, settings | {"max_minutes": 1e-6, "pairs": None})
    weights = uninterrupted.save(tmp_path / "out") / "weights.safetensors"
    old = weights.read_bytes()
    with no_room_beyond(50_000):
        assert main(arguments) == 2
    assert capsys.readouterr().err.splitlines()[-1].startswith("s2stemp: Can't write a checkpoint to")
    assert not list(tmp_path.glob("out/.checkpoints-*/*/*"))

    with no_room_beyond(len(old) - 1):
        assert main(arguments) == 2
    assert capsys.readouterr().err.splitlines()[-1].startswith("s2stemp: Can't write ")
    assert weights.read_bytes() == old

    with brief.watched() as updates:
        assert main(arguments) == 0
    assert not updates
    assert weights.read_bytes() != old
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["question"]
