import asyncio
import threading
from contextlib import ExitStack

import pytest
from sanic import Sanic

from rasa_s2stemp.nlg.server import listen, serve
from rasa_s2stemp.review.app import create_app
from rasa_s2stemp.review.marks import Marks
from rasa_s2stemp.review.review import Review
from tests.nlg.helpers import Client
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
        listener, stop, loop = listen("127.0.0.1", 0), asyncio.Event(), asyncio.new_event_loop()
        client = Client(listener.getsockname()[1])
        serving = serve(create_app(review, token), listener, stop)
        thread = threading.Thread(target=loop.run_until_complete, args=[serving])
        thread.start()
        cleanup.callback(loop.close)
        cleanup.callback(thread.join)
        cleanup.callback(loop.call_soon_threadsafe, stop.set)
        return client

    with ExitStack() as cleanup:
        yield open_review
