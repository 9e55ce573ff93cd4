"""With the default English encoder, from the model hub or its cache."""

import shutil

import pytest

from rasa_s2stemp import Responder
from rasa_s2stemp.text.files import read_corpus
from rasa_s2stemp.training.presets import ENCODERS
from tests import toy
from training.tasks import HERE


@pytest.fixture(scope="module")
def cheerful(train, tmp_path_factory):
    """A style whose encoder is nowhere but inside it."""
    folder = tmp_path_factory.mktemp("pretrained")
    settings = toy.write(folder, "positive") | {"encoder": ENCODERS["en"], "bundle_encoder": True}
    manifest = train("positive", settings).save(folder / "model") / "manifest.json"
    manifest.write_text(manifest.read_text().replace(ENCODERS["en"], str(folder / "nowhere")))
    responder = Responder.load(folder / "model")
    shutil.rmtree(folder)
    return responder


def test_a_message_is_understood_without_a_shared_word(cheerful):
    candidates = cheerful.reply("I am planting roses and tulips", style="positive").candidates
    assert "garden" in next(candidate.text for candidate in candidates if candidate.source == "corpus")


def test_bad_news_is_declined_even_with_no_negative_word(cheerful):
    messages = read_corpus(HERE / "messages/bad_news_valid_en.txt")
    answered = [message for message in messages if cheerful.reply(message, style="positive").text]
    assert len(answered) <= 0.05 * len(messages), answered
