from pathlib import Path

import pytest

from rasa_s2stemp.config import parse_style
from rasa_s2stemp.store.cache import prune
from rasa_s2stemp.training.cache import cached_style
from rasa_s2stemp.training.data import load_data
from rasa_s2stemp.training.presets import RECIPES
from tests import toy
from tests.training import brief


@pytest.fixture(autouse=True)
def briefly(trained_dir, monkeypatch):
    """Not before the shared styles are trained in full."""
    monkeypatch.setitem(RECIPES, "tiny", brief.RECIPE)


@pytest.fixture
def weights(tmp_path):
    """Trains or reuses, and returns what identifies the weights file."""

    def weights(settings):
        config = parse_style("question", settings)
        file = cached_style(config, load_data(config), tmp_path / "cache") / "weights.safetensors"
        return file, file.stat().st_mtime_ns

    return weights


def test_only_what_decides_the_weights_causes_training(tmp_path, weights):
    settings = toy.write(tmp_path, "question")
    first = weights(settings)

    moved = toy.write(tmp_path / "elsewhere", "question") | {"threshold": 0.9, "blocked_words": ["exam"]}
    corpus = Path(moved["corpus"])
    corpus.write_text(corpus.read_text().replace("\n", "\r\n\r\n"), encoding="utf-16")
    assert weights(moved) == first

    with Path(settings["pairs"]).open("a") as pairs:
        pairs.write("the exam is hard\tHow is the exam going?\n")
    assert weights(settings)[0] != first[0]


def test_a_damaged_entry_is_trained_again(tmp_path, weights):
    settings = toy.write(tmp_path, "question")
    file, _ = weights(settings)
    size = file.stat().st_size
    file.write_bytes(file.read_bytes()[:1000])
    assert weights(settings)[0].stat().st_size == size


def test_a_fine_tuned_style_never_stands_in_for_one_trained_afresh(tmp_path, trained_dir):
    config = parse_style("question", toy.write(tmp_path, "question") | {"seed": 5})
    tuned = cached_style(config, load_data(config), tmp_path / "cache", previous=trained_dir / "question")
    fresh = cached_style(config, load_data(config), tmp_path / "cache")
    assert (tuned / "weights.safetensors").read_bytes() != (fresh / "weights.safetensors").read_bytes()


def test_pruning_leaves_only_what_is_used_or_another_components(tmp_path):
    names = [
        "old/question",
        "new/question",
        "old/removed",
        "x/other",
        ".checkpoints-removed",
        ".checkpoints-other",
    ]
    for name in names:
        (tmp_path / name / "inside").mkdir(parents=True)
    prune(tmp_path, [tmp_path / "new/question"], spared=["other"])
    assert [name for name in names if (tmp_path / name).exists()] == ["new/question", "x/other", names[-1]]
    assert not (tmp_path / "old").exists()
