"""Files that are slow to make, kept beside the Hugging Face hub's own cache."""

import logging
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

logger = logging.getLogger(__name__)

T = TypeVar("T")


def cached(name: str, write: Callable[[Path], object], read: Callable[[Path], T]) -> T:
    """``read`` a folder that ``write`` has filled, now or in an earlier process."""
    from huggingface_hub import constants

    kept = Path(constants.HF_ASSETS_CACHE, "rasa-s2stemp", name)
    if kept.is_dir():
        try:
            return read(kept)
        except Exception:
            logger.warning("%s is damaged, and is made again.", kept)
            shutil.rmtree(kept, ignore_errors=True)
    with TemporaryDirectory(prefix="s2stemp-") as fresh:
        write(Path(fresh))
        _keep(Path(fresh), kept)
        return read(Path(fresh))


def _keep(fresh: Path, kept: Path) -> None:
    """Whole or not at all. If another process was first, or the disk is read-only, nothing is lost."""
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".writing-", dir=kept.parent) as scratch:
            copy = Path(shutil.copytree(fresh, Path(scratch, "copy")))
            copy.chmod(0o755)  # An image may be built by one user and run by another.
            copy.rename(kept)
