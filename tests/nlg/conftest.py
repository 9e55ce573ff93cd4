from contextlib import ExitStack

import pytest
from sanic import Sanic

from rasa_s2stemp.nlg import catalog as catalog_module
from rasa_s2stemp.nlg import live_overrides
from rasa_s2stemp.nlg.app import create_app
from rasa_s2stemp.nlg.catalog import Catalog
from rasa_s2stemp.nlg.logs import warn_once
from rasa_s2stemp.nlg.service import Service
from tests.nlg.helpers import serving


@pytest.fixture
def start(monkeypatch):
    """Starts real servers in threads of this process, where a test can reach their model and their log."""
    monkeypatch.setattr(Sanic, "test_mode", True)  # Allows several apps in one process.
    monkeypatch.setattr(catalog_module, "POLL_SECONDS", 0.05)
    monkeypatch.setattr(live_overrides, "POLL_SECONDS", 0.05)
    warn_once.cache_clear()

    def start(model=None, responses=None, *, token=None, deadline=20, styling=True, wait=True, **settings):
        catalog = Catalog(model, responses, styling)
        service = Service(catalog, deadline, **settings)
        cleanup.callback(service.close)
        catalog.load()
        catalog.watch()
        assert not wait or catalog.ready.wait(120)
        client = cleanup.enter_context(serving(create_app(service, token)))
        client.health()
        return client

    with ExitStack() as cleanup:
        yield start


@pytest.fixture
def replace_model(monkeypatch):
    """Makes every loaded style reply through a function of the message, to stage faults and exact words."""

    def replace_model(function):
        monkeypatch.setattr(
            "rasa_s2stemp.reply.style.Style.reply", lambda self, message, *_: function(message)
        )

    return replace_model
