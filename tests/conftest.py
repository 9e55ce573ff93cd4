import os

import pytest

from tests import toy

os.environ["RASA_TELEMETRY_ENABLED"] = "false"
# The models under test are too small to gain from threads, and a busy machine makes threads wait.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def train():
    """Trains a style from its settings."""
    from rasa_s2stemp.config import parse_style
    from rasa_s2stemp.training.data import load_data
    from rasa_s2stemp.training.style import train_style

    def train(name, settings, recipe=None):
        config = parse_style(name, settings)
        return train_style(config, load_data(config), recipe)

    return train


@pytest.fixture(scope="session")
def trained_dir(tmp_path_factory, train):
    """A model folder with the toy styles `question` and `positive`. Don't change it."""
    folder = tmp_path_factory.mktemp("toy")
    for style in toy.PATTERNS:
        train(style, toy.write(folder / "data", style)).save(folder / "model")
    return folder / "model"


@pytest.fixture(scope="session")
def responder(trained_dir):
    from rasa_s2stemp import Responder

    return Responder.load(trained_dir)


@pytest.fixture(scope="session")
def builtin():
    from rasa_s2stemp import Responder

    return Responder.load("builtin")
