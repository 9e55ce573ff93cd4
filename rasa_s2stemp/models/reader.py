"""The reader: a pretrained encoder with our adapter and heads, run by ONNX Runtime."""

import hashlib
import json
import logging
import os
import shutil
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import onnxruntime
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from rasa_s2stemp.models import base_model
from rasa_s2stemp.models.base_model import ABOUT, BASE_MODELS, SHIPPED, TOKENISER
from rasa_s2stemp.models.cache import cached
from rasa_s2stemp.models.reader_weights import prepared_weights
from rasa_s2stemp.models.reading import MOST_TOKENS, Reading

logger = logging.getLogger(__name__)

ADAPTER, ENCODER, HEADS = "adapter.safetensors", "encoder.onnx", "heads.onnx"
_MOST_THREADS = 8

T = TypeVar("T")


class WordPieces:
    """The base model's tokeniser, which sees no letter case."""

    def __init__(self, file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(file))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MOST_TOKENS)
        self._tokenizer.encode_special_tokens = True  # "</s>" in a message is text

    def split(self, words: Sequence[str]) -> tuple[list[int], list[int]]:
        """The tokens' ids, and where each word starts among them. A word with no token gets 0."""
        encoding = self._tokenizer.encode([word.lower() for word in words], is_pretokenized=True)
        starts = {word: place for place, word in reversed(list(enumerate(encoding.word_ids)))}
        return encoding.ids, [starts.get(word, 0) for word in range(len(words))] or [0]


class Reader:
    """Threads can share one. ``tuned`` has our files, and ``prepared`` those made from the base model."""

    def __init__(self, language: str, tuned: Path, prepared: Path) -> None:
        self.language, self.tuned = language, tuned
        self.moves: list[str] = json.loads((tuned / ABOUT).read_bytes())["moves"]
        self._pieces = WordPieces(prepared / TOKENISER)
        self._encoder, self._heads = session(prepared / ENCODER), session(tuned / HEADS)

    def read(self, words: Sequence[str]) -> Reading:
        states, starts = self._encode(words)
        last = np.ascontiguousarray(states[:, states.shape[1] // 2 :])
        return Reading._make([*self._heads.run(None, {"states": last, "starts": starts}), states.mean(0)])

    def states(self, words: Sequence[str]) -> np.ndarray:
        """A row for the gist, and then one for each word."""
        states, starts = self._encode(words)
        return np.vstack([states.mean(0), states[starts]])

    def _encode(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        ids, starts = (np.array(each, dtype=np.int64) for each in self._pieces.split(words))
        return self._encoder.run(None, {"ids": ids})[0], starts


_loaded: dict[Path, Reader] = {}
_loading = threading.Lock()


def load_reader(language: str, stored: Path | None = None, shipped: Path = SHIPPED) -> Reader:
    """The process's one reader of a language. ``stored`` is a style's copy. Raises EncoderError."""
    tuned = shipped / language
    with _loading:
        if tuned not in _loaded:
            _loaded[tuned] = _with_prepared(language, tuned, stored, partial(Reader, language, tuned))
        return _loaded[tuned]


def export_reader(language: str, stored: Path | None, destination: Path) -> None:
    """Make ``destination`` a ``stored`` copy that is ready to run. It serves only this release's adapter."""
    target = destination / _prepared_name(SHIPPED / language)
    _with_prepared(language, SHIPPED / language, stored, lambda folder: shutil.copytree(folder, target))
    target.chmod(0o755)


def on_all_cores(read: Callable[[Any], T], texts: Sequence[Any]) -> list[T]:
    """The reader runs on one thread, and frees the interpreter meanwhile."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        return list(pool.map(read, texts))


def session(file: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # A second thread gains little on one short text, and spins.
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])


def _with_prepared(language: str, tuned: Path, stored: Path | None, use: Callable[[Path], T]) -> T:
    try:
        name = _prepared_name(tuned)
        if stored and (stored / name).is_dir():
            return use(stored / name)
        return cached(name, partial(_prepare, language, tuned, stored), use)
    except Exception as error:  # the hub, the tokeniser and the runtime each raise their own kinds
        raise base_model.reader_error(language, error) from error


def _prepared_name(tuned: Path) -> str:
    digest = hashlib.sha256(b"".join((tuned / name).read_bytes() for name in (ADAPTER, ENCODER)))
    return f"{tuned.name}-{digest.hexdigest()[:16]}"


def _prepare(language: str, tuned: Path, stored: Path | None, folder: Path) -> None:
    logger.info("Preparing the reader from %s. This is done once.", BASE_MODELS[language].name)
    base = BASE_MODELS[language].folder(stored)
    weights = base_model.checked_weights(language, base, tuned)
    for name, tensor in prepared_weights(weights, load_file(tuned / ADAPTER)):
        tensor.tofile(folder / name)
    shutil.copyfile(tuned / ENCODER, folder / ENCODER)
    shutil.copyfile(base / TOKENISER, folder / TOKENISER)
