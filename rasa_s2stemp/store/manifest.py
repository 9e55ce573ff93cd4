"""manifest.json: what a stored style is, and how to read the files beside it."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from rasa_s2stemp import __version__
from rasa_s2stemp.config import BuiltinStyle, ReplySettings
from rasa_s2stemp.errors import ModelError
from rasa_s2stemp.models.architecture import Architecture
from rasa_s2stemp.text import tokens

FILE_NAME = "manifest.json"
FORMAT_VERSION = 2


@dataclass(frozen=True)
class EncoderRecord:
    name: str
    revision: str | None = None
    bundled: bool = False


@dataclass(frozen=True)
class Manifest:
    name: str
    language: str
    check: str
    preset: str
    seed: int
    architecture: Architecture
    encoder: EncoderRecord
    reply: ReplySettings
    # Many templates and a ranking or, if not, the paper's one random template.
    ranked: bool = False
    # The calibrated score below which the style declines, unless ``reply`` sets its own.
    threshold: float = 0.0
    metrics: dict[str, Any] = field(default_factory=dict)
    tokeniser: int = tokens.VERSION
    # A hash of the data and settings that it was trained on.
    fingerprint: str | None = None

    @property
    def bundle_encoder(self) -> bool:
        return self.encoder.bundled

    @staticmethod
    def read(folder: Path) -> "Manifest":
        manifest = read_manifest(folder)
        if isinstance(manifest, BuiltinStyle):
            raise ModelError(f"The style {manifest.name!r} is a built-in one, and has no trained networks.")
        return manifest


def write_manifest(manifest: Manifest | BuiltinStyle, folder: Path) -> None:
    content = {"format_version": FORMAT_VERSION, "written_by": __version__, **asdict(manifest)}
    (folder / FILE_NAME).write_text(json.dumps(content, indent=1, ensure_ascii=False), encoding="utf-8")


def read_manifest(folder: Path) -> Manifest | BuiltinStyle:
    """A built-in style is stored as its settings alone."""
    try:
        content = json.loads((folder / FILE_NAME).read_bytes())
        version, writer = content.pop("format_version"), content.pop("written_by")
        if version > FORMAT_VERSION or content.get("tokeniser", 0) > tokens.VERSION:
            raise ModelError(
                f"The style {content.get('name')!r} is stored in a newer format ({version}, written by "
                f"rasa-s2stemp {writer}) than release {__version__} reads. Upgrade rasa-s2stemp."
            )
        reply = content.pop("reply")
        reply |= {key: tuple(value) for key, value in reply.items() if isinstance(value, list)}
        if "preset" not in content:
            return BuiltinStyle(reply=ReplySettings(**reply), **content)
        return Manifest(
            architecture=Architecture(**content.pop("architecture")),
            encoder=EncoderRecord(**content.pop("encoder")),
            reply=ReplySettings(**reply),
            **content,
        )
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModelError(f"Can't read the style's {folder / FILE_NAME}: {error!r}.") from error
