"""The pretrained encoders that the reader is tuned from, and where their files come from."""

import hashlib
import json
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from rasa_s2stemp.errors import EncoderError

SHIPPED = Path(__file__).parents[1] / "builtin"
ABOUT = "reader.json"  # beside an adapter: its base model's digest, and its moves
WEIGHTS, CONFIG, TOKENISER = FILES = "model.safetensors", "config.json", "tokenizer.json"
_OLD_NAMES = {"gamma": "weight", "beta": "bias"}


@dataclass(frozen=True)
class BaseModel:
    name: str
    revision: str
    variable: str  # of the environment, in which a user can name a folder with the model

    def folder(self, bundled: Path | None = None) -> Path:
        """The user's copy, or else a stored style's, or else the hub's, which its client keeps."""
        if named := os.environ.get(self.variable):
            return Path(named).expanduser()
        if bundled and (bundled / WEIGHTS).exists():
            return bundled
        from huggingface_hub import hf_hub_download

        paths = [hf_hub_download(self.name, file, revision=self.revision) for file in FILES]
        return Path(paths[0]).parent


BASE_MODELS = {
    "en": BaseModel(
        "sentence-transformers/all-mpnet-base-v2",
        "e8c3b32edf5434bc2275fc9bab85f82640a19130",
        "S2STEMP_READER_EN",
    ),
    "zh": BaseModel(
        "google-bert/bert-base-chinese", "8f23c25b06e129b6c986331a13d8d025a92cf0ea", "S2STEMP_READER_ZH"
    ),
}


def read_weights(folder: Path) -> dict[str, np.ndarray]:
    """The encoder's weights in float16, so that a bundled copy is half the size and reads alike."""
    weights = {}
    for key, value in load_file(folder / WEIGHTS).items():
        if name := re.fullmatch(r"(?:bert\.)?((?:embeddings|encoder)\..+)\.(weight|bias|gamma|beta)", key):
            weights[f"{name[1]}.{_OLD_NAMES.get(name[2], name[2])}"] = value.astype(np.float16)
    return weights


def digest(weights: dict[str, np.ndarray]) -> str:
    found = hashlib.sha256()
    for name in sorted(weights):
        found.update(weights[name].tobytes())
    return found.hexdigest()


def copy_model(source: Path, weights: dict[str, np.ndarray], destination: Path) -> None:
    (destination / WEIGHTS).write_bytes(save(weights))
    for file in (CONFIG, TOKENISER):
        shutil.copyfile(source / file, destination / file)


def reader_error(language: str, error: Exception) -> EncoderError:
    base, cause = BASE_MODELS[language], str(error).strip().partition("\n")[0].rstrip(".")
    return EncoderError(
        f"Can't load the reader, without which nothing is styled: {cause}. It needs {base.name} from the "
        f"Hugging Face hub. To do without the hub, set {base.variable} to a folder with that model, or "
        "train with 'bundle_encoder: true'."
    )


def checked_weights(language: str, base: Path, tuned: Path) -> dict[str, np.ndarray]:
    """On any other weights the adapter would load, and then screen at random."""
    weights = read_weights(base)
    if digest(weights) != json.loads((tuned / ABOUT).read_bytes())["base_digest"]:
        raise ValueError(f"{base} holds another model than revision {BASE_MODELS[language].revision}")
    return weights
