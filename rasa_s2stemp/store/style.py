"""Reading, writing and copying the files of one stored style. docs/architecture.md has the format."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
import numpy as np
from safetensors import SafetensorError, safe_open  # type: ignore[attr-defined]
from safetensors.numpy import load_file, save

from rasa_s2stemp.errors import ModelError
from rasa_s2stemp.models.matcher import OFFER_SIZE
from rasa_s2stemp.store import migrate
from rasa_s2stemp.store.bundle import find_reader
from rasa_s2stemp.store.folders import ENCODER, TABLE, VECTORS, WEIGHTS, replacing, style_folder
from rasa_s2stemp.store.manifest import Manifest, write_manifest
from rasa_s2stemp.store.table import Table, Vectors

NO_VECTORS = Vectors(np.zeros((0, 0)), np.zeros((0, 0)), np.zeros(0, dtype=int))


def read_table(folder: Path) -> Table:
    """Without the reader's help, so an older style's has no moves. Raises ModelError."""
    with reading(folder):
        if migrate.is_old(folder):
            return migrate.unsorted_table(folder)
        return msgspec.json.decode((folder / TABLE).read_bytes(), type=Table)


def read_sorted_table(folder: Path, manifest: Manifest) -> tuple[Table, Vectors]:
    """All that a reply needs. Raises ModelError."""
    with reading(folder):
        safe_open(folder / WEIGHTS, "np")  # which tells if the file was cut short
        if manifest.training and manifest.training.preset == "paper":
            return read_table(folder), NO_VECTORS
        if migrate.is_old(folder):
            reader = find_reader(folder, manifest.language)
            return migrate.sorted_table(folder, manifest.check, manifest.language, reader)
        table, vectors = read_table(folder), Vectors(**load_file(folder / VECTORS))
        count, (offers, messages, replies) = len(table.sentences), vectors
        if offers.shape != (count, OFFER_SIZE) or len(messages) != len(replies) or (replies >= count).any():
            raise ValueError("its files don't belong together")
        return table, vectors


def write_table(table: Table, vectors: Vectors, folder: Path) -> None:
    (folder / TABLE).write_bytes(msgspec.json.encode(table))
    halved = {"offers": vectors.offers.astype(np.float16), "messages": vectors.messages.astype(np.float16)}
    (folder / VECTORS).write_bytes(save(vectors._asdict() | halved))


def store_style(manifest: Manifest, model: Path, source: Path | None = None) -> Path:
    """Put a style into a model folder, in today's format. A trained one's files come from ``source``.

    A bundled reader is left behind, since a model needs only one.
    """
    destination = style_folder(model, manifest.name)
    with replacing(destination) as folder:
        if source and manifest.training:
            write_table(*read_sorted_table(source, manifest), folder)
            shutil.copyfile(source / WEIGHTS, folder / WEIGHTS)
            if (source / ENCODER).is_dir():
                shutil.copytree(source / ENCODER, folder / ENCODER)
        write_manifest(manifest, folder)
    return destination


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Whatever is wrong with a style's files inside the block becomes a ModelError."""
    try:
        yield
    except (
        OSError,
        ValueError,
        KeyError,
        TypeError,
        RuntimeError,
        SafetensorError,
        msgspec.DecodeError,
    ) as error:
        cause = " ".join(str(error).split())[:200]
        raise ModelError(f"The style {folder.name!r} is damaged ({cause}). Train it again.") from error
