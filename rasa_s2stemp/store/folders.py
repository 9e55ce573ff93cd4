"""Where a style goes in a model folder, and putting it there whole or not at all."""

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rasa_s2stemp.config import LANGUAGES
from rasa_s2stemp.errors import ModelError, did_you_mean
from rasa_s2stemp.store.archive import open_model
from rasa_s2stemp.store.manifest import FILE_NAME, read_manifest

TABLE, VECTORS, WEIGHTS, ENCODER = "text.json", "vectors.safetensors", "weights.safetensors", "encoder"
CHECKPOINTS = ".checkpoints-"  # and then the name of the style's folder
READER_FOLDER = "reader-{language}"
_READERS = [READER_FOLDER.format(language=language) for language in LANGUAGES]
_OWN_FILES = {FILE_NAME, TABLE, VECTORS, WEIGHTS, ENCODER, *_READERS}


def folder_name(style: str) -> str:
    """A name that is safe, and distinct from other styles', on any file system."""
    safe = re.sub(r"[^a-z0-9_-]", "_", style)
    return style if safe == style else f"{safe}.{hashlib.sha256(style.encode()).hexdigest()[:8]}"


def style_folder(model: Path, name: str) -> Path:
    """The folder for a style. Raises ModelError if writing there would fail or cost the user a file."""
    folder = model / folder_name(name)
    try:
        if (model / FILE_NAME).exists():
            raise ModelError(f"{model} is one style's own folder. Name the folder above it.")
        model.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=model).close()
        present = {path.name for path in folder.iterdir()} if folder.exists() else set()
    except OSError as error:
        raise ModelError(f"Can't write the style to {folder}: {error.strerror}.") from None
    others = {file for file in present - _OWN_FILES if file != ".DS_Store"}
    if others or (present and FILE_NAME not in present):
        raise ModelError(
            f"{folder} holds {min(others or present)!r}, which training would delete. "
            "Move it, or choose another folder."
        )
    return folder


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """A hidden folder to write in, which takes the place of ``folder`` once the block has succeeded."""
    prefix = f".writing-{folder.name}~"
    try:
        with tempfile.TemporaryDirectory(prefix=prefix, dir=folder.parent) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            new.mkdir()
            yield new
            for path in filter(Path.is_file, new.rglob("*")):
                with path.open("rb+") as file:
                    os.fsync(file.fileno())
            try:
                if folder.exists():
                    folder.rename(old)
                new.rename(folder)
            finally:
                if old.exists() and not folder.exists():
                    old.rename(folder)
    except OSError as error:
        raise ModelError(f"Can't write {folder}: {error.strerror or error}.") from error
    for litter in folder.parent.glob(f"{prefix}*"):  # of a process that was killed while writing
        shutil.rmtree(litter, ignore_errors=True)


@contextmanager
def open_style(path: Path, name: str) -> Iterator[Path]:
    """The folder of a model's style of that name, or of its only style, until the block ends."""
    with open_model(path) as model:
        folders = {read_manifest(folder).name: folder for folder in model.styles}
        if name not in folders and len(folders) != 1:
            raise ModelError(f"{model.path} has no style {name!r}. {did_you_mean(name, folders)}")
        yield folders.get(name, model.styles[0])
