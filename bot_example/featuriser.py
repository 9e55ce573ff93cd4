"""A Rasa featuriser on a pretrained sentence encoder.

The entity extractor gets each word's state in a middle layer, cut down to its principal components, since
Rasa stores the CRF's training features in the model. The intent classifier gets the sentence's embedding,
which says what it is about, and the mean of the words' states, which tells a request from a remark.
"""

import logging
from functools import cache, lru_cache
from typing import Any

import numpy as np
from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.nlu.featurizers.dense_featurizer.dense_featurizer import DenseFeaturizer
from rasa.shared.nlu.constants import TEXT
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

# The plugin's built-in English styles download the same weights.
MODEL, REVISION = "sentence-transformers/all-mpnet-base-v2", "e8c3b32edf5434bc2275fc9bab85f82640a19130"
WORD_LAYER, WORD_COMPONENTS = 8, 96
# Rasa fixes the learners' regularisation, so these set how much the embeddings count beside the n-grams.
SENTENCE_SCALE, WORD_SCALE = 4.0, 4.0
LONGEST, BATCH = 128, 32
FILE = "words.npz"

Text = tuple[str, tuple[tuple[int, int], ...]]  # and where its words start and end
Embedding = tuple[np.ndarray, np.ndarray]  # of each word, and of the sentence


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.MESSAGE_FEATURIZER, is_trainable=True)
class EncoderFeaturiser(DenseFeaturizer, GraphComponent):
    def __init__(self, name: str, config: dict[str, Any], storage: ModelStorage, resource: Resource) -> None:
        super().__init__(name, config)
        self._storage, self._resource = storage, resource
        self._centre = self._components = np.empty(0)

    @classmethod
    def validate_config(cls, config: dict[str, Any]) -> None:
        """It has no options."""

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "EncoderFeaturiser":
        return cls(execution_context.node_name, config, model_storage, resource)

    @classmethod
    def load(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> "EncoderFeaturiser":
        featuriser = cls.create(config, model_storage, resource, execution_context)
        with model_storage.read_from(resource) as folder, np.load(folder / FILE) as stored:
            featuriser._centre, featuriser._components = stored["centre"], stored["components"]
        _encoder()  # so that the first message doesn't wait for it
        return featuriser

    def train(self, training_data: TrainingData) -> Resource:
        embeddings = _embed(_texts(_worded(training_data.training_examples)))
        states = np.vstack([words for words, _ in embeddings])
        components = np.linalg.eigh(np.cov(states, rowvar=False))[1][:, -WORD_COMPONENTS:].astype(np.float32)
        centre = np.mean([words.mean(axis=0) for words, _ in embeddings], axis=0)
        with self._storage.write_to(self._resource) as folder:
            np.savez(folder / FILE, centre=centre, components=components)
        return self._resource

    def process_training_data(self, training_data: TrainingData) -> TrainingData:
        self.process(training_data.training_examples)
        return training_data

    def process(self, messages: list[Message]) -> list[Message]:
        worded = _worded(messages)
        for message, (words, sentence) in zip(worded, _embed(_texts(worded)), strict=True):
            whole = SENTENCE_SCALE * np.hstack([sentence, _unit(words.mean(axis=0) - self._centre)])
            each = WORD_SCALE * (words - self._centre) @ self._components
            self.add_features_to_message(each, whole[None], TEXT, message)
        return messages


def _worded(messages: list[Message]) -> list[Message]:
    return [message for message in messages if message.get("text_tokens")]


def _texts(messages: list[Message]) -> tuple[Text, ...]:
    return tuple((m.get(TEXT), tuple((t.start, t.end) for t in m.get("text_tokens"))) for m in messages)


@cache
def _encoder() -> tuple[Any, Any]:
    from transformers import AutoModel, AutoTokenizer
    from transformers.utils import logging as reports

    reports.set_verbosity_error()
    reports.disable_progress_bar()
    logging.getLogger("httpx").setLevel(logging.WARNING)  # It would log each request to the hub.
    tokeniser = AutoTokenizer.from_pretrained(MODEL, revision=REVISION)
    return tokeniser, AutoModel.from_pretrained(MODEL, revision=REVISION).eval().requires_grad_(False)


@lru_cache(maxsize=1)  # Training asks for the same texts twice.
def _embed(texts: tuple[Text, ...]) -> list[Embedding]:
    tokeniser, model = _encoder()
    found: dict[Text, Embedding] = {}
    by_length = sorted(texts, key=lambda text: len(text[0]))
    for first in range(0, len(by_length), BATCH):
        batch = by_length[first : first + BATCH]
        inputs = tokeniser(
            [text for text, _ in batch],
            padding=True,
            truncation=True,
            max_length=LONGEST,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        offsets, present = inputs.pop("offset_mapping").numpy(), inputs["attention_mask"].numpy()
        layers = model(**inputs, output_hidden_states=True).hidden_states
        for row, (text, spans) in enumerate(batch):
            starts, ends = offsets[row].T
            pieces = np.array([(starts < end) & (ends > start) for start, end in spans], np.float32)
            words, sentence = pieces @ layers[WORD_LAYER][row].numpy(), present[row] @ layers[-1][row].numpy()
            found[text, spans] = _unit(words), _unit(sentence)
    return [found[text] for text in texts]


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
