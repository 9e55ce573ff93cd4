import os
import shutil

import pytest

from tests import toy, voices

os.environ["RASA_TELEMETRY_ENABLED"] = "false"
# The models under test are too small to gain from threads, and a busy machine makes threads wait.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session", autouse=True)
def quick_reader():
    from tests.styles import reading_each_sentence_once

    with reading_each_sentence_once():
        yield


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
def plain_voice(tmp_path_factory, train):
    """The folder of a style `question` with built-in moves, moves of its own, and pairs."""
    folder = tmp_path_factory.mktemp("plain")
    return train("question", voices.write(folder, voices.QUESTIONS, voices.PAIRS)).save(folder / "model")


@pytest.fixture(scope="session")
def courteous_voice(tmp_path_factory, train):
    """The folder of a style `question` with no pairs, whose every sentence has a flourish."""
    folder = tmp_path_factory.mktemp("courteous")
    return train("question", voices.write(folder, voices.COURTEOUS)).save(folder / "model")


@pytest.fixture(scope="session")
def responder(trained_dir):
    from rasa_s2stemp import Responder

    return Responder.load(trained_dir)


@pytest.fixture(scope="session")
def builtin():
    from rasa_s2stemp import Responder

    return Responder.load("builtin")


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("Chromium is not on PATH.")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """As wide as a phone. An error in its script fails the test."""
    errors = []
    with browser.new_context(viewport={"width": 360, "height": 700}) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert not errors
