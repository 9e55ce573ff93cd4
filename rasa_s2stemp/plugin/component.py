"""The Rasa component that trains the styles into the model archive.

Archives name this module and class, so neither can move. Rasa reads the type hints at run time.
"""

import logging
import uuid
from dataclasses import replace
from pathlib import Path
from typing import Any, Optional

from rasa.engine.constants import PLACEHOLDER_TRACKER
from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.exceptions import InvalidConfigException
from rasa.shared.nlu.constants import TEXT
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_s2stemp.config import (
    ComponentConfig,
    ReadyStyle,
    StyleConfig,
    check_builtin_source,
    parse_component,
)
from rasa_s2stemp.errors import ModelError, S2STempError
from rasa_s2stemp.nlg.logs import log_failure
from rasa_s2stemp.plugin.tracker import user_texts
from rasa_s2stemp.reply.reasons import Reason
from rasa_s2stemp.reply.result import as_json, declined
from rasa_s2stemp.store import migrate
from rasa_s2stemp.store.archive import style_folders
from rasa_s2stemp.store.bundle import base_to_bundle, ensure_bundled, find_reader
from rasa_s2stemp.store.cache import inputs_digest, prune
from rasa_s2stemp.store.folders import folder_name, open_style
from rasa_s2stemp.store.manifest import Manifest, read_manifest
from rasa_s2stemp.store.style import store_style

logger = logging.getLogger(__name__)

CACHE = Path(".rasa", "s2stemp")


class _Uncached(Resource):
    """Rasa's cache doesn't keep this, and so always calls ``train``, which has a cache of its own.

    Rasa's would forget the styles on any NLU edit, give a fine-tuned one to a later plain training, and
    hold on to sentences that the author has deleted.
    """

    to_cache = None


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=True)
class S2STempComponent(GraphComponent):
    """Trains every configured style. With ``suggest``, it also puts replies on each parsed message."""

    def __init__(self, config: dict[str, Any], model_storage: ModelStorage, resource: Resource) -> None:
        self._config, self._storage, self._resource = config, model_storage, resource
        self._responder: Any = None
        self._finetuning = False
        self._other_styles: list[str] = []

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "S2STempComponent":
        component = cls(config, model_storage, resource)
        component._finetuning = execution_context.is_finetuning
        # A pipeline may have several of these components, and they share the cache.
        nodes = execution_context.graph_schema.nodes.items()
        others = (node.config for name, node in nodes if node.uses is cls and name != resource.name)
        styles = (other["styles"] for other in others if isinstance(other.get("styles"), dict))
        component._other_styles = [str(name) for each in styles for name in each]
        return component

    @classmethod
    def load(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> "S2STempComponent":
        component = cls.create(config, model_storage, resource, execution_context)
        if config.get("suggest") and not execution_context.is_finetuning:
            component._load_suggesting_styles()
            node = execution_context.graph_schema.nodes[execution_context.node_name]
            migrate.add_tracker(node.needs, PLACEHOLDER_TRACKER)
        return component

    @classmethod
    def fingerprint_addon(cls, config: dict[str, Any]) -> str:
        """Rasa knows nothing of the styles' files. With this, a dry run tells when they change."""
        try:
            return inputs_digest(parse_component(config))
        except (OSError, S2STempError):  # Training will say what is wrong.
            return uuid.uuid4().hex

    def train(self, training_data: TrainingData) -> Resource:
        # Progress is as verbose as Rasa. The root logger's level won't do: Rasa's dependencies raise it.
        logging.getLogger("rasa_s2stemp").setLevel(logging.getLogger("rasa").getEffectiveLevel())
        try:
            config = parse_component(self._config)
            # When fine-tuning, this folder starts with the styles of the earlier model.
            with self._storage.write_to(self._resource) as model:
                self._store_styles(config, model)
        except S2STempError as error:
            # Rasa prints this kind as a message, and any other as a crash.
            raise InvalidConfigException(str(error)) from None
        return _Uncached(self._resource.name)

    def process(
        self,
        messages: list[Message],
        tracker: Optional[DialogueStateTracker] = None,  # noqa: UP045  (Rasa's check of hints wants Optional)
    ) -> list[Message]:
        if self._responder is not None:
            history = user_texts(tracker) if tracker else []
            for message in messages:
                text = message.get(TEXT) or ""
                suggestions = {style: self._suggest(text, style, history) for style in self._responder.styles}
                message.set("s2stemp", suggestions, add_to_output=True)
        return messages

    def _store_styles(self, config: ComponentConfig, model: Path) -> None:
        for ready in config.ready:
            _adopt(ready, model)
        for builtin in config.builtin:
            store_style(
                Manifest(
                    builtin.name, builtin.language, builtin.check, builtin.reply, builtin.bundle_encoder
                ),
                model,
            )
        cached = _train(config.styles, model, self._finetuning) if config.styles else []
        for folder in style_folders(model):
            ensure_bundled(folder)
        prune(CACHE, cached, self._other_styles)

    def _suggest(self, text: str, style: str, history: list[str]) -> dict[str, Any]:
        try:
            return as_json(self._responder.reply(text, style, history=history))
        except Exception as error:  # Rasa would drop the user's message
            log_failure(f"Suggesting in the style {style!r}", error)
            return as_json(declined(Reason.ERROR))

    def _load_suggesting_styles(self) -> None:
        from rasa_s2stemp.reply.responder import Responder

        def report(style: str, error: S2STempError) -> None:
            logger.error("Style %r will make no suggestions. %s", style, error)

        with self._storage.read_from(self._resource) as model:
            folders = [model / folder_name(style) for style in parse_component(self._config).suggest]
            self._responder = Responder.from_folders(folders, on_error=report)


def _train(styles: tuple[StyleConfig, ...], model: Path, finetuning: bool) -> list[Path]:
    """Returns their folders in the cache."""
    from rasa_s2stemp.training.cache import cached_style
    from rasa_s2stemp.training.data import load_data

    # Every style's files are read first, so that a mistake in the last shows at once.
    cached, loaded = [], [(style, load_data(style)) for style in styles]
    for language in {data.language for style, data in loaded if style.bundle_encoder}:
        base_to_bundle(language)
    for style, data in loaded:
        earlier = model / folder_name(style.name)
        tunable = finetuning and earlier.exists() and read_manifest(earlier).training
        cached.append(cached_style(style, data, CACHE, earlier if tunable else None))
        store_style(replace(read_manifest(cached[-1]), reply=style.reply), model, cached[-1])
    return cached


def _adopt(ready: ReadyStyle, model: Path) -> None:
    from rasa_s2stemp.reply.load import load_style

    with open_style(ready.model, ready.name) as folder:
        manifest = read_manifest(folder)
        if manifest.training:
            load_style(folder)  # shows now, not when the bot starts, if it is damaged or lacks its encoder
        if manifest.name != ready.name and folder != ready.model:
            raise ModelError(
                f"{ready.model} has no style {ready.name!r}, only {manifest.name!r}. To use that one under "
                "another name, give its own folder as 'model'."
            )
        reply = replace(manifest.reply, **ready.reply)
        check_builtin_source(ready.name, manifest.check, reply, trained=bool(manifest.training))
        copy = store_style(replace(manifest, name=ready.name, reply=reply), model, folder)
        ensure_bundled(copy, find_reader(folder, manifest.language))
    logger.info("Style %r is taken from %s.", ready.name, ready.model)
