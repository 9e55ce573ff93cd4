"""Emptying the cache of trained styles of what the author no longer has."""

import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from rasa_s2stemp.store.folders import CHECKPOINTS, folder_name


def prune(cache: Path, used: Collection[Path], spared: Collection[str] = ()) -> None:
    """A cached style holds its sentences, so all go but those ``used``, and any of the names ``spared``."""
    names = {prefix + folder_name(style) for style in spared for prefix in ("", CHECKPOINTS)}
    for folder in [*cache.glob(f"{CHECKPOINTS}*"), *cache.glob("[!.]*/*")]:
        if folder not in used and folder.name not in names:
            shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):  # if it holds another
                folder.parent.rmdir()
