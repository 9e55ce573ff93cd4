"""Starting from another style's weights, whatever its vocabulary."""

from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn import functional

from rasa_s2stemp.config import StyleConfig
from rasa_s2stemp.errors import ConfigError
from rasa_s2stemp.models.discriminator import Discriminator
from rasa_s2stemp.models.generator import Generator
from rasa_s2stemp.models.prior import Prior
from rasa_s2stemp.models.softmax import TwoLevelSoftmax
from rasa_s2stemp.store.manifest import Manifest
from rasa_s2stemp.store.style import Style
from rasa_s2stemp.text.vocabulary import UNKNOWN, Vocabulary
from rasa_s2stemp.training.presets import Recipe, Schedule

_RIDGE = 1.0


def fine_tuning_recipe(recipe: Recipe, config: StyleConfig, language: str, origin: Manifest) -> Recipe:
    """The origin's sizes, with half the steps at half the rate. Raises ConfigError if it doesn't suit."""
    for key, theirs, ours in (
        ("preset", origin.preset, config.preset),
        ("language", origin.language, language),
    ):
        if theirs != ours:
            raise ConfigError(
                f"Style {config.name!r} has the {key} {ours!r}, so it can't start from a style that has "
                f"the {key} {theirs!r}."
            )

    def gentler(full: Schedule) -> Schedule:
        return Schedule(full.batch, full.rate / 2, (full.epochs + 1) // 2, (full.most_steps + 1) // 2)

    stages = ("prior", "corpus", "pairs", "discriminator")
    schedules = {stage: gentler(getattr(recipe, stage)) for stage in stages}
    return replace(recipe, architecture=origin.architecture, **schedules)  # type: ignore[arg-type]


class Origin:
    """A trained style whose weights new networks take over.

    A word that it knows keeps its rows. Any other gets the rows that its ``word_vectors`` predict,
    by ridge regression over the words that both vocabularies have.
    """

    def __init__(self, style: Style, vocabulary: Vocabulary, word_vectors: Tensor, encoder: str) -> None:
        self._style = style
        self._same_encoder = (
            style.manifest.encoder.name == encoder and style.meaning.words.shape[1] == word_vectors.shape[1]
        )
        self._old_ids = torch.tensor(style.vocabulary.encode(vocabulary.forms))
        self._shared = (self._old_ids != UNKNOWN) | (torch.arange(len(vocabulary)) == UNKNOWN)
        inputs = functional.pad(functional.normalize(word_vectors), (0, 1), value=1)
        seen, self._unseen = inputs[self._shared], inputs[~self._shared]
        self._regression = torch.linalg.solve(seen.T @ seen + _RIDGE * torch.eye(seen.shape[1]), seen.T)

    def start_prior(self, prior: Prior) -> None:
        old = self._style.prior
        softmax = {f"output.{key}": value for key, value in self._softmax(old.output, prior.output).items()}
        prior.load_state_dict(self._weights(old, "cell.words.weight") | softmax)

    def start_generator(self, generator: Generator) -> None:
        """Its frozen embeddings stay those of the new prior."""
        weights = self._weights(self._style.generator, "output.weight", "output.bias")
        own = ("cell.words.", "cell.states.", *([] if self._same_encoder else ["from_vector."]))
        generator.load_state_dict({k: v for k, v in weights.items() if not k.startswith(own)}, strict=False)

    def start_discriminator(self, discriminator: Discriminator) -> None:
        discriminator.load_state_dict(self._weights(self._style.discriminator, "words.weight"))

    def _weights(self, network: nn.Module, *word_tables: str) -> dict[str, Tensor]:
        weights = dict(network.state_dict())
        return weights | {key: self._rows(weights[key]) for key in word_tables}

    def _rows(self, table: Tensor) -> Tensor:
        rows = table.detach()[self._old_ids]
        rows[~self._shared] = self._unseen @ (self._regression @ rows[self._shared])
        return rows

    def _softmax(self, old: TwoLevelSoftmax, new: TwoLevelSoftmax) -> dict[str, Tensor]:
        """Words move between blocks, so a block starts as the mean of those that its words were in."""
        weights = {}
        for key in ("weight", "bias"):
            rows, table = self._rows(getattr(old, key).flatten(0, 1)), getattr(new, key)
            unused = rows.new_zeros(new.unused.numel() - len(rows), *rows.shape[1:])
            weights[key] = torch.cat([rows, unused]).view(table.shape)
            blocks = self._rows(getattr(old.block, key).repeat_interleave(old.block_size, 0))
            weights[f"block.{key}"] = torch.stack([part.mean(0) for part in blocks.split(new.block_size)])
        return weights
