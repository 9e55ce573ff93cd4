"""manifest.json: what a stored style is, and how to read the files beside it."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from rasa_s2stemp import __version__
from rasa_s2stemp.config import CHECKS, LANGUAGES, ReplySettings
from rasa_s2stemp.errors import ModelError
from rasa_s2stemp.models.architecture import Architecture
from rasa_s2stemp.store import migrate
from rasa_s2stemp.text import tokens

FILE_NAME = "manifest.json"
FORMAT_VERSION = 3


@dataclass(frozen=True)
class Training:
    """How a style with a corpus was made."""

    preset: str
    seed: int
    architecture: Architecture
    encoder: str  # of its pairs' messages
    revision: str | None = None  # of that encoder
    threshold: float | None = None  # in place of the usual one, unless the author sets another
    metrics: dict[str, Any] = field(default_factory=dict)
    fingerprint: str | None = None  # a hash of its data and settings
    tokeniser: int = tokens.VERSION


@dataclass(frozen=True)
class Manifest:
    name: str
    language: str
    check: str
    reply: ReplySettings
    bundle_encoder: bool = False
    training: Training | None = None  # A built-in style has none, and no other file.


def write_manifest(manifest: Manifest, folder: Path) -> None:
    content = {"format_version": FORMAT_VERSION, "written_by": __version__, **asdict(manifest)}
    (folder / FILE_NAME).write_text(json.dumps(content, indent=1, ensure_ascii=False), encoding="utf-8")


def read_manifest(folder: Path) -> Manifest:
    """In any format up to this release's. Raises ModelError."""
    try:
        content = json.loads((folder / FILE_NAME).read_bytes())
        version = content["format_version"]
        manifest = None if version > FORMAT_VERSION else msgspec.convert(migrate.manifest(content), Manifest)
        if not manifest or (manifest.training and manifest.training.tokeniser > tokens.VERSION):
            raise ModelError(
                f"The style {content.get('name')!r} is stored in a newer format ({version}, written by "
                f"rasa-s2stemp {content['written_by']}) than release {__version__} reads. "
                "Upgrade rasa-s2stemp."
            )
        if manifest.language not in LANGUAGES or manifest.check not in CHECKS:
            raise ValueError(f"unknown language or check: {manifest.language}, {manifest.check}")
        return manifest
    except (OSError, ValueError, KeyError, TypeError, msgspec.ValidationError) as error:
        raise ModelError(f"Can't read the style's {folder / FILE_NAME}: {error!r}.") from error
