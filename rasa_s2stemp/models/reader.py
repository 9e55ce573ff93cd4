"""The reader: a pretrained encoder with our adapter and heads, run by ONNX Runtime."""

import hashlib
import json
import logging
import shutil
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnxruntime
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from rasa_s2stemp.models.base_model import (
    ABOUT,
    BASE_MODELS,
    CONFIG,
    SHIPPED,
    TOKENISER,
    checked_weights,
    reader_error,
)
from rasa_s2stemp.models.reading import MOST_TOKENS, Reading

logger = logging.getLogger(__name__)

ADAPTER, HEADS = "adapter.safetensors", "heads.onnx"
_ENCODER = "encoder.onnx"
_GRAPH_VERSION = 1  # Raise it with any change to reader_graph.py, so that caches are made again.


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

    def __init__(self, tuned: Path, prepared: Path) -> None:
        self.moves: list[str] = json.loads((tuned / ABOUT).read_bytes())["moves"]
        self._pieces = WordPieces(prepared / TOKENISER)
        self._encoder, self._heads = _session(prepared / _ENCODER), _session(tuned / HEADS)

    def read(self, words: Sequence[str]) -> Reading:
        ids, starts = self._pieces.split(words)
        inputs = {"states": self._encoder.run(None, {"ids": np.array(ids, dtype=np.int64)})[0]}
        if self.moves:
            inputs["starts"] = np.array(starts, dtype=np.int64)
        return Reading(*self._heads.run(None, inputs))


_loaded: dict[Path, Reader] = {}
_loading = threading.Lock()


def load_reader(language: str, bundled: Path | None = None, shipped: Path = SHIPPED) -> Reader:
    """The process's one reader of a language. ``bundled`` has its base model. Raises EncoderError."""
    tuned = shipped / language
    with _loading:
        if tuned not in _loaded:
            try:
                _loaded[tuned] = _load(language, tuned, bundled)
            except Exception as error:  # the hub, the tokeniser and the runtime each raise their own kinds
                raise reader_error(language, error) from error
        return _loaded[tuned]


def _load(language: str, tuned: Path, bundled: Path | None) -> Reader:
    from huggingface_hub import constants

    key = hashlib.sha256((tuned / ADAPTER).read_bytes()).hexdigest()[:16]
    cached = Path(constants.HF_ASSETS_CACHE, "rasa-s2stemp", f"{language}-{key}-{_GRAPH_VERSION}")
    if cached.is_dir():
        try:
            return Reader(tuned, cached)
        except Exception:
            logger.warning("The prepared reader in %s is damaged.", cached)
            shutil.rmtree(cached, ignore_errors=True)
    logger.info("Preparing the reader from %s. This is done once.", BASE_MODELS[language].name)
    with TemporaryDirectory(prefix="s2stemp-") as prepared:
        _prepare(language, tuned, BASE_MODELS[language].folder(bundled), Path(prepared))
        _keep(Path(prepared), cached)
        return Reader(tuned, Path(prepared))


def _prepare(language: str, tuned: Path, base: Path, folder: Path) -> None:
    from rasa_s2stemp.models.reader_graph import build

    config, weights = json.loads((base / CONFIG).read_bytes()), checked_weights(language, base, tuned)
    (folder / _ENCODER).write_bytes(build(config, weights, load_file(tuned / ADAPTER)))
    shutil.copyfile(base / TOKENISER, folder / TOKENISER)


def _keep(prepared: Path, cached: Path) -> None:
    """Whole or not at all. If another process was first, or the disk is read-only, nothing is lost."""
    with suppress(OSError):
        cached.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".writing-", dir=cached.parent) as scratch:
            copy = Path(shutil.copytree(prepared, Path(scratch, "reader")))
            copy.chmod(0o755)  # An image may be built by one user and run by another.
            copy.rename(cached)


def _session(file: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # A second thread gains little on one short text, and spins.
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
