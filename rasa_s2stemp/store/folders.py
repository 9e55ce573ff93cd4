"""Where a style goes in a model folder, and putting it there whole or not at all."""

import hashlib
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from rasa_s2stemp.config import ReplySettings
from rasa_s2stemp.errors import ModelError
from rasa_s2stemp.store.manifest import FILE_NAME, Manifest

_OWN_FILES = {FILE_NAME, "text.json", "weights.safetensors", "encoder"}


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
    try:
        with tempfile.TemporaryDirectory(prefix=".writing-", dir=folder.parent) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            new.mkdir()
            yield new
            try:
                if folder.exists():
                    folder.rename(old)
                new.rename(folder)
            finally:
                if old.exists() and not folder.exists():
                    old.rename(folder)
    except OSError as error:
        raise ModelError(f"Can't write the style to {folder}: {error.strerror or error}.") from error


def copy_style(source: Path, model: Path, reply: ReplySettings) -> None:
    """Copy a stored style into a model folder, with new reply settings."""
    manifest = replace(Manifest.read(source), reply=reply)
    with replacing(style_folder(model, manifest.name)) as folder:
        shutil.copytree(source, folder, dirs_exist_ok=True)
        manifest.write(folder)
