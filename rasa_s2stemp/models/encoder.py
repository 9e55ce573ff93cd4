"""Encoders that match a message to a style's pairs, in place of the reader."""

import hashlib
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from rasa_s2stemp.errors import INSTALL_TRAIN, EncoderError
from rasa_s2stemp.text.chinese import HAN
from rasa_s2stemp.text.tokens import bare_words, tokenize
from rasa_s2stemp.text.words import is_content, stem

READER, HASHED = "reader", "none"
_LAST_DOWNLOADED = ("tokenizer_config.json", "1_Pooling/config.json")


class HashedEncoder:
    """The sum of a fixed random vector for each stem. Sentences are near when they share words.

    Stored styles hold its vectors, so they must never change.
    """

    revision: str | None = None
    _SIZE = 512

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        vectors = np.zeros((len(texts), self._SIZE), dtype=np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for word in bare_words(tokenize(text)):
                weight = 1.0 if is_content(word) else 0.25
                vector += weight * self._signs(stem(word))
                if len(word) > 1 and HAN.match(word):
                    vector += weight / len(word) * sum(map(self._signs, word))
        return _unit(vectors)

    def _signs(self, word: str) -> np.ndarray:
        digest = hashlib.shake_128(word.encode()).digest(self._SIZE // 8)
        return np.unpackbits(np.frombuffer(digest, dtype=np.uint8)).astype(np.float32) * 2 - 1


class PretrainedEncoder:
    """A sentence-transformers model, from a folder or from the model hub and its cache."""

    def __init__(self, name: str, revision: str | None = None) -> None:
        try:
            from sentence_transformers import SentenceTransformer
            from transformers.utils import logging

            logging.set_verbosity_error()
            logging.disable_progress_bar()
            self._model = SentenceTransformer(
                _cached(name, revision) or name, revision=revision, device="cpu"
            )
        except ImportError as error:
            raise EncoderError(f"The encoder {name!r} needs torch. {INSTALL_TRAIN}") from error
        except Exception as error:  # the hub, the tokeniser and the weights each raise their own kinds
            cause = str(error).strip().partition("\n")[0]
            raise EncoderError(
                f"Can't load the sentence encoder {name!r}: {cause} It must be a folder, or a model that "
                "the Hugging Face hub or its cache has. To do without the hub, train with "
                "'bundle_encoder: true', or with no 'encoder'."
            ) from error
        config = getattr(getattr(self._model[0], "auto_model", None), "config", None)
        self.revision: str | None = revision or getattr(config, "_commit_hash", None)
        self._lock = threading.Lock()  # its tokeniser isn't thread-safe

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        with self._lock:
            vectors = self._model.encode(list(texts), batch_size=64, show_progress_bar=False)
        return _unit(vectors.astype(np.float32))

    def piece_vectors(self, text: str) -> Any:
        """The rows of the model's embedding table for the text's word pieces."""
        with self._lock:
            ids = self._model.tokenizer.encode(text, add_special_tokens=False)
        return self._model[0].auto_model.get_input_embeddings().weight.detach()[ids]

    def save(self, folder: Path) -> None:
        self._model.save(str(folder), create_model_card=False)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)


def _cached(name: str, revision: str | None) -> str | None:
    """The folder of a revision that is downloaded. Given its name, transformers would wait for the hub."""
    from huggingface_hub import try_to_load_from_cache

    if revision is None or Path(name).is_absolute():
        return None
    repository = name if "/" in name else f"sentence-transformers/{name}"
    files = [try_to_load_from_cache(repository, file, revision=revision) for file in _LAST_DOWNLOADED]
    return str(Path(str(files[0])).parent) if all(isinstance(file, str) for file in files) else None


Encoder = HashedEncoder | PretrainedEncoder
_in_use: WeakValueDictionary[tuple[str, str | None], PretrainedEncoder] = WeakValueDictionary()


def load_encoder(name: str, revision: str | None = None) -> Encoder:
    """The encoder of that name. Styles that name the same revision of one share it."""
    if name == HASHED:
        return HashedEncoder()
    encoder = _in_use.get((name, revision)) or PretrainedEncoder(name, revision)
    if encoder.revision is not None:
        _in_use[name, encoder.revision] = encoder
    return encoder
