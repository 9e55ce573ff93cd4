"""The NLG server's replies inside Rasa's own process."""

import copy
import logging
import weakref
from pathlib import Path
from typing import Any

from rasa.core.nlg import TemplatedNaturalLanguageGenerator
from rasa.shared.core.domain import Domain
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.utils.endpoints import EndpointConfig

from rasa_s2stemp.errors import ConfigError, ModelError, did_you_mean
from rasa_s2stemp.nlg.catalog import Catalog
from rasa_s2stemp.nlg.protocol import Named, NLGRequest
from rasa_s2stemp.nlg.service import DEFAULT_DEADLINE, Service, check_deadline
from rasa_s2stemp.plugin.tracker import as_tracker

DEFAULTS = {
    "model": "models",
    "deadline": DEFAULT_DEADLINE,
    "styling": True,
    "shadow": False,
    "overrides": "",
}

logger = logging.getLogger(__name__)


class S2STempNLG(TemplatedNaturalLanguageGenerator):
    """Use it in endpoints.yml: ``nlg: {type: rasa_s2stemp.S2STempNLG, model: models}``.

    Rasa hands the running model's ``responses`` only to subclasses of its own generator.
    """

    def __init__(self, endpoint_config: EndpointConfig, domain: Domain | None = None) -> None:
        super().__init__(domain.responses if domain else {})
        settings = _read_settings(endpoint_config.kwargs)
        # Rasa supplies the responses, so any archive will do, and authored text needs none.
        catalog = Catalog(settings["model"] if settings["styling"] else None, {}, settings["styling"])
        overrides = Path(settings["overrides"]) if settings["overrides"] else None
        self._service = Service(catalog, settings["deadline"], settings["shadow"], overrides)
        weakref.finalize(self, self._service.close)  # Rasa drops its generator when it replaces its model.
        try:
            catalog.load()
        except ModelError as error:
            logger.error("%s Responses go out as authored until a model can be loaded.", error)
        catalog.watch()

    async def generate(
        self, utter_action: str, tracker: DialogueStateTracker, output_channel: str, **kwargs: Any
    ) -> dict[str, Any] | None:
        kwargs.pop("domain_responses", None)
        request = NLGRequest(utter_action, None, kwargs, as_tracker(tracker), Named(output_channel))
        reply = await self._service.respond(request, self.responses)
        return copy.deepcopy(reply) or None  # Rasa changes the reply, parts of which are the domain's own.


def _read_settings(given: dict[str, Any]) -> dict[str, Any]:
    for key in given:
        if key not in DEFAULTS:
            raise ConfigError(f"S2STempNLG has an unknown key {key!r}. {did_you_mean(key, DEFAULTS)}")
    settings = {**DEFAULTS, **given}
    check_deadline(settings["deadline"])
    for key in ("model", "overrides"):
        if not isinstance(settings[key], str | Path):
            raise ConfigError(f"S2STempNLG: {key!r} is a path, not a {type(settings[key]).__name__}.")
    for key in ("styling", "shadow"):
        if not isinstance(settings[key], bool):
            raise ConfigError(f"S2STempNLG: {key!r} is true or false, not {settings[key]!r}.")
    return settings
