"""The Rasa component that trains the styles into the model archive.

Archives name this module and class, so neither can move. Rasa reads the type hints at run time.
"""

import logging
import uuid
from dataclasses import replace
from pathlib import Path
from typing import Any

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.exceptions import InvalidConfigException
from rasa.shared.nlu.constants import TEXT
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_s2stemp.config import ReadyStyle, parse_component
from rasa_s2stemp.errors import ModelError, S2STempError

logger = logging.getLogger(__name__)

CACHE = Path(".rasa", "s2stemp")


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=True)
class S2STempComponent(GraphComponent):
    """Trains every configured style. With ``suggest``, it also puts replies on each parsed message."""

    def __init__(self, config: dict[str, Any], model_storage: ModelStorage, resource: Resource) -> None:
        self._config, self._storage, self._resource = config, model_storage, resource
        self._responder: Any = None
        self._finetuning = False

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "S2STempComponent":
        return cls(config, model_storage, resource)

    @classmethod
    def load(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> "S2STempComponent":
        component = cls(config, model_storage, resource)
        component._finetuning = execution_context.is_finetuning
        if config.get("suggest") and not execution_context.is_finetuning:
            component._load_suggesting_styles()
        return component

    @classmethod
    def fingerprint_addon(cls, config: dict[str, Any]) -> str:
        """Never the same twice, so that Rasa always calls ``train``, which has a cache of its own.

        Rasa's cache can't stand in for that one: it knows nothing of the corpus files, and forgets
        the styles on any NLU edit.
        """
        return uuid.uuid4().hex

    def train(self, training_data: TrainingData) -> Resource:
        from rasa_s2stemp.store.folders import copy_style, folder_name
        from rasa_s2stemp.training.cache import cached_style
        from rasa_s2stemp.training.data import load_data

        # Progress is as verbose as Rasa. The root logger's level won't do: Rasa's dependencies raise it.
        logging.getLogger("rasa_s2stemp").setLevel(logging.getLogger("rasa").getEffectiveLevel())
        try:
            config = parse_component(self._config)
            # When fine-tuning, this folder starts with the styles of the earlier model.
            with self._storage.write_to(self._resource) as model:
                # Every style's files are read first, so that a mistake in the last shows at once.
                loaded = [(style, load_data(style)) for style in config.styles]
                for ready in config.ready:
                    _adopt(ready, model)
                for style, data in loaded:
                    earlier = model / folder_name(style.name)
                    previous = earlier if self._finetuning and earlier.exists() else None
                    copy_style(cached_style(style, data, CACHE, previous), model, style.name, style.reply)
        except S2STempError as error:
            # Rasa prints this kind as a message, and any other as a crash.
            raise InvalidConfigException(str(error)) from None
        return self._resource

    def process(self, messages: list[Message]) -> list[Message]:
        if self._responder is not None:
            for message in messages:
                text = message.get(TEXT) or ""
                suggestions = {style: self._suggest(text, style) for style in self._responder.styles}
                message.set("s2stemp", suggestions, add_to_output=True)
        return messages

    def _suggest(self, text: str, style: str) -> dict[str, Any]:
        from rasa_s2stemp.reply.result import Reply, as_json

        try:
            return as_json(self._responder.reply(text, style))
        except Exception:  # Rasa would drop the user's message
            logger.exception("Style %r failed to suggest a reply.", style)
            return as_json(Reply(None, "authored", reason="error"))

    def _load_suggesting_styles(self) -> None:
        from rasa_s2stemp.reply.responder import Responder
        from rasa_s2stemp.store.folders import folder_name

        def report(style: str, error: S2STempError) -> None:
            logger.error("Style %r will make no suggestions. %s", style, error)

        with self._storage.read_from(self._resource) as model:
            folders = [model / folder_name(style) for style in parse_component(self._config).suggest]
            self._responder = Responder.from_folders(folders, on_error=report)


def _adopt(ready: ReadyStyle, model: Path) -> None:
    from rasa_s2stemp.store.folders import copy_style, open_style
    from rasa_s2stemp.store.style import Style

    with open_style(ready.model, ready.name) as folder:
        # Loading it shows now, not when the bot starts, if it is damaged or its encoder is missing.
        manifest = Style.load(folder).manifest
        if manifest.name != ready.name and folder != ready.model:
            raise ModelError(
                f"{ready.model} has no style {ready.name!r}, only {manifest.name!r}. To use that one under "
                "another name, give its own folder as 'model'."
            )
        copy_style(folder, model, ready.name, replace(manifest.reply, **ready.reply))
    logger.info("Style %r is taken from %s.", ready.name, ready.model)
