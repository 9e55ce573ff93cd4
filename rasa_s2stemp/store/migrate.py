"""Styles of formats 1 and 2, as those of today. No other file knows these formats.

They have sentences, templates and networks, but no moves. The files are only ever read.
"""

import hashlib
import json
import logging
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from rasa_s2stemp.models.cache import cached
from rasa_s2stemp.store.table import Sentence, Table, Vectors, tabulate

logger = logging.getLogger(__name__)


def manifest(content: dict[str, Any]) -> dict[str, Any]:
    """Format 2's built-in styles have today's shape."""
    if "preset" not in content:
        return content
    encoder = content["encoder"]
    training = content | {"encoder": encoder["name"], "revision": encoder["revision"]}
    return content | {"bundle_encoder": encoder["bundled"], "training": training}


def is_old(folder: Path) -> bool:
    return bool(json.loads((folder / "manifest.json").read_bytes())["format_version"] < 3)


def unsorted_table(folder: Path) -> Table:
    text = json.loads((folder / "text.json").read_bytes())
    rows = zip(text["sentences"], text["counts"], text["templates"], strict=True)
    sentences = [
        Sentence(tuple(tokens), count, tuple(map(tuple, template))) for tokens, count, template in rows
    ]
    return Table(tuple(text["vocabulary"]), sentences)


def sorted_table(folder: Path, check: str, language: str, reader: Path | None) -> tuple[Table, Vectors]:
    """The sorter's verdicts are cached, as numbers alone."""
    from rasa_s2stemp.models.reader import load_reader
    from rasa_s2stemp.models.sorter import Sorter

    table, sorter = unsorted_table(folder), Sorter(load_reader(language, reader))
    sentences, old = [each.tokens for each in table.sentences], load_file(folder / "weights.safetensors")

    def sort(cache: Path) -> None:
        logger.info(
            "Sorting the %d sentences of an older style into moves. This is done once.", len(sentences)
        )
        np.save(cache / "rows.npy", sorter.rows(sentences))

    key = hashlib.sha256(json.dumps([sorter.version, sentences]).encode()).hexdigest()[:24]
    sortings = sorter.parse(cached(f"sorted-{key}", sort, lambda cache: np.load(cache / "rows.npy")))
    vectors = Vectors(
        np.stack([each.offer for each in sortings]), old["meaning.messages"], old["meaning.replies"]
    )
    return Table(table.vocabulary, *tabulate(table.sentences, sortings, check, language)), vectors


def add_tracker(needs: dict[str, str], placeholder: str) -> None:
    """A Rasa archive fixes what a component is given, and format 1's don't name the tracker."""
    needs.setdefault("tracker", placeholder)
