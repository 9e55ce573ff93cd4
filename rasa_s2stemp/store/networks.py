"""A style's three networks, in memory and in its folder. Only training and the paper preset load them."""

from pathlib import Path
from typing import NamedTuple

import safetensors.torch
from torch import nn

from rasa_s2stemp.errors import ModelError
from rasa_s2stemp.models.discriminator import Discriminator
from rasa_s2stemp.models.generator import Generator
from rasa_s2stemp.models.prior import Prior
from rasa_s2stemp.store.folders import WEIGHTS
from rasa_s2stemp.store.manifest import read_manifest
from rasa_s2stemp.store.style import read_table, reading
from rasa_s2stemp.text.vocabulary import Vocabulary


class Networks(NamedTuple):
    vocabulary: Vocabulary
    prior: Prior
    generator: Generator
    discriminator: Discriminator

    @classmethod
    def load(cls, folder: Path) -> "Networks":
        """Onto the CPU. Raises ModelError."""
        manifest = read_manifest(folder)
        if manifest.training is None:
            raise ModelError(f"The style {manifest.name!r} is a built-in one, and has no trained networks.")
        sizes, vocabulary = manifest.training.architecture, Vocabulary(read_table(folder).vocabulary)
        with reading(folder):
            stored, words = safetensors.torch.load((folder / WEIGHTS).read_bytes()), len(vocabulary)
            hints = stored["generator.from_vector.weight"].shape[1] if sizes.informed else 0
            networks = cls(
                vocabulary, Prior(sizes, words), Generator(sizes, words, hints), Discriminator(sizes, words)
            )
            together = networks.together().eval()
            together.load_state_dict({key: stored[key] for key in together.state_dict()})
        return networks

    def save(self, folder: Path) -> None:
        weights = {key: value.contiguous() for key, value in self.together().state_dict().items()}
        (folder / WEIGHTS).write_bytes(safetensors.torch.save(weights))

    def together(self) -> nn.Module:
        return nn.ModuleDict({name: getattr(self, name) for name in self._fields[1:]})
