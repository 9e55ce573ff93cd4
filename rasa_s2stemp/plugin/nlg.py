"""The NLG server's replies inside Rasa's own process."""

import copy
import logging
import weakref
from pathlib import Path
from typing import Any

import msgspec
from rasa.core.nlg import TemplatedNaturalLanguageGenerator
from rasa.shared.core.domain import Domain
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.utils.endpoints import EndpointConfig

from rasa_s2stemp.errors import ConfigError, ModelError, did_you_mean
from rasa_s2stemp.nlg import DEFAULT_DEADLINE
from rasa_s2stemp.nlg.catalog import Catalog
from rasa_s2stemp.nlg.protocol import NLGRequest
from rasa_s2stemp.nlg.service import Service, check_deadline
from rasa_s2stemp.plugin.tracker import tracker_state

DEFAULTS: dict[str, Any] = {"model": "models", "deadline": DEFAULT_DEADLINE, "styling": True}

logger = logging.getLogger(__name__)


class S2STempNLG(TemplatedNaturalLanguageGenerator):
    """Use it in endpoints.yml: ``nlg: {type: rasa_s2stemp.S2STempNLG, model: models}``.

    Rasa hands the running model's ``responses`` only to subclasses of its own generator.
    """

    def __init__(self, endpoint_config: EndpointConfig, domain: Domain | None = None) -> None:
        super().__init__(domain.responses if domain else {})
        settings = _read_settings(endpoint_config.kwargs)
        # Rasa supplies the responses, so any archive will do, and authored text needs none.
        path = Path(settings["model"]).expanduser() if settings["styling"] else None
        catalog = Catalog(path, responses={}, styling=settings["styling"])
        try:
            catalog.load()
        except ModelError as error:
            logger.error("%s Responses go out as authored until a model can be loaded.", error)
        catalog.watch()
        self._service = Service(catalog, settings["deadline"])
        weakref.finalize(self, self._service.close)  # Rasa drops its generator when it replaces its model.

    async def generate(
        self, utter_action: str, tracker: DialogueStateTracker, output_channel: str, **kwargs: Any
    ) -> dict[str, Any] | None:
        kwargs.pop("domain_responses", None)
        request = {
            "response": utter_action,
            "arguments": kwargs,
            "tracker": tracker_state(tracker),
            "channel": {"name": output_channel},
        }
        reply = await self._service.respond(msgspec.convert(request, NLGRequest), self.responses)
        return copy.deepcopy(reply) or None  # Rasa changes the reply, parts of which are the domain's own.


def _read_settings(given: dict[str, Any]) -> dict[str, Any]:
    for key in given:
        if key not in DEFAULTS:
            raise ConfigError(f"S2STempNLG has an unknown key {key!r}. {did_you_mean(key, DEFAULTS)}")
    settings = {**DEFAULTS, **given}
    check_deadline(settings["deadline"])
    if not isinstance(settings["model"], str | Path):
        raise ConfigError(f"S2STempNLG: 'model' is a path, not {settings['model']!r}.")
    if not isinstance(settings["styling"], bool):
        raise ConfigError(f"S2STempNLG: 'styling' is true or false, not {settings['styling']!r}.")
    return settings
