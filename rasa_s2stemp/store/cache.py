"""What the cache of trained styles depends on, and emptying it of what the author no longer has."""

import hashlib
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from rasa_s2stemp import __version__
from rasa_s2stemp.config import ComponentConfig
from rasa_s2stemp.corpus.files import find_files, visible_files
from rasa_s2stemp.store.folders import CHECKPOINTS, folder_name


def inputs_digest(config: ComponentConfig) -> str:
    """A hash of the files that the settings name. Models are large, so their sizes and times stand in."""
    digest, models = hashlib.sha256(__version__.encode()), [ready.model for ready in config.ready]
    for style in config.styles:
        for path in filter(None, (style.corpus, style.pairs)):
            for file in find_files(path)[0]:
                digest.update(hashlib.sha256(file.read_bytes()).digest())
        models += [Path(model).expanduser() for model in (style.init_from, style.encoder) if model]
    for model in filter(Path.exists, models):
        for file in visible_files(model) if model.is_dir() else [model]:
            digest.update(f"{file} {file.stat().st_size} {file.stat().st_mtime_ns}".encode())
    return digest.hexdigest()


def prune(cache: Path, used: Collection[Path], spared: Collection[str] = ()) -> None:
    """A cached style holds its sentences, so all go but those ``used``, and any of the names ``spared``."""
    names = {prefix + folder_name(style) for style in spared for prefix in ("", CHECKPOINTS)}
    for folder in [*cache.glob(f"{CHECKPOINTS}*"), *cache.glob("[!.]*/*")]:
        if folder not in used and folder.name not in names:
            shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):  # if it holds another
                folder.parent.rmdir()
