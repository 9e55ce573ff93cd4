"""manifest.json: what a stored style is, and how to read the files beside it."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from rasa_s2stemp import __version__
from rasa_s2stemp.config import ReplySettings
from rasa_s2stemp.errors import ModelError
from rasa_s2stemp.models.architecture import Architecture
from rasa_s2stemp.text import tokens

FILE_NAME = "manifest.json"
FORMAT_VERSION = 1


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

    def write(self, folder: Path) -> None:
        content = {"format_version": FORMAT_VERSION, "written_by": __version__, **asdict(self)}
        (folder / FILE_NAME).write_text(json.dumps(content, indent=1, ensure_ascii=False), encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        try:
            content = json.loads((folder / FILE_NAME).read_bytes())
            version, writer = content.pop("format_version"), content.pop("written_by")
            if version > FORMAT_VERSION or content["tokeniser"] > tokens.VERSION:
                raise ModelError(
                    f"The style {content.get('name')!r} is stored in a newer format ({version}, written by "
                    f"rasa-s2stemp {writer}) than release {__version__} reads. Upgrade rasa-s2stemp."
                )
            reply = content.pop("reply")
            reply |= {key: tuple(value) for key, value in reply.items() if isinstance(value, list)}
            return cls(
                architecture=Architecture(**content.pop("architecture")),
                encoder=EncoderRecord(**content.pop("encoder")),
                reply=ReplySettings(**reply),
                **content,
            )
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise ModelError(f"Can't read the style's {folder / FILE_NAME}: {error!r}.") from error
