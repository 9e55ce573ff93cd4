"""With the default English encoder, from the model hub or its cache."""

import shutil

import pytest

from rasa_s2stemp import Responder
from rasa_s2stemp.training.presets import ENCODERS
from tests import toy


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
    candidates = cheerful.reply(
        "I had a wonderful day planting roses and tulips", style="positive"
    ).candidates
    assert "garden" in next(candidate.text for candidate in candidates if candidate.source == "corpus")
