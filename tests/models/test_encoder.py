import numpy as np
import pytest

from rasa_s2stemp.errors import EncoderError
from rasa_s2stemp.models.encoder import load_encoder


def test_hashed_vectors_are_near_when_stems_are_shared():
    first, same_topic, other, empty = load_encoder("none").encode(
        ["the long exams", "an exam", "the cat", "?"]
    )
    assert first @ same_topic > 0.5 > first @ other
    assert not empty.any()


def test_hashed_vectors_never_change():
    """Stored styles hold them."""
    assert np.sign(load_encoder("none").encode(["meeting", "会议"])[:, :12]).tolist() == [
        [-1, 1, 1, 1, -1, 1, -1, -1, -1, -1, -1, 1],
        [0, -1, -1, 0, -1, 0, -1, -1, 0, 1, 1, -1],
    ]


def test_a_folder_that_is_no_encoder_gets_a_clear_error(tmp_path):
    with pytest.raises(EncoderError, match="must be a folder"):
        load_encoder(str(tmp_path))
