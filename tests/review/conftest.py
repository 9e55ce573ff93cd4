from contextlib import ExitStack

import pytest
from sanic import Sanic

from rasa_s2stemp.review.app import create_app
from rasa_s2stemp.review.marks import Marks
from rasa_s2stemp.review.review import Review
from tests.nlg.helpers import serving
from tests.review.helpers import read


@pytest.fixture
def overrides(tmp_path):
    return tmp_path / "styles/overrides.yml"


@pytest.fixture
def open_review(tmp_path, overrides, builtin, monkeypatch):
    """Serves conversations, each a list of events, from a thread of this process."""
    monkeypatch.setattr(Sanic, "test_mode", True)  # Allows several apps in one process.

    def open_review(*conversations, replay=False, token=None):
        review = Review(read(*conversations), builtin, overrides, Marks(tmp_path / "marks/marks.db"), replay)
        review.replay(lambda: False)
        return cleanup.enter_context(serving(create_app(review, token)))

    with ExitStack() as cleanup:
        yield open_review
