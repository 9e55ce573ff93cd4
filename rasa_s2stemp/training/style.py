"""Training one style, from its settings to its folder."""

import logging
import math
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import torch
from safetensors import SafetensorError  # type: ignore[attr-defined]

from rasa_s2stemp.config import StyleConfig
from rasa_s2stemp.errors import TrainingError
from rasa_s2stemp.models.encoder import READER, Encoder, PretrainedEncoder, load_encoder
from rasa_s2stemp.models.matcher import load_matcher
from rasa_s2stemp.models.reader import Reader, load_reader, on_all_cores
from rasa_s2stemp.models.sorter import Sorter
from rasa_s2stemp.store.coverage import SELDOM_SAID, coverage, seldom_said
from rasa_s2stemp.store.folders import CHECKPOINTS, ENCODER, folder_name, open_style, replacing, style_folder
from rasa_s2stemp.store.manifest import Manifest, Training, read_manifest, write_manifest
from rasa_s2stemp.store.networks import Networks
from rasa_s2stemp.store.style import NO_VECTORS, write_table
from rasa_s2stemp.store.table import Table, Vectors
from rasa_s2stemp.text.pieces import words_of
from rasa_s2stemp.text.tokens import detokenize
from rasa_s2stemp.training.batch_sizes import fill_cards
from rasa_s2stemp.training.checkpoints import Checkpoints
from rasa_s2stemp.training.data import TrainingData
from rasa_s2stemp.training.devices import pick_device, threads_for
from rasa_s2stemp.training.fine_tuning import fine_tuning_recipe
from rasa_s2stemp.training.fingerprint import digest, fingerprint
from rasa_s2stemp.training.presets import RECIPES, Recipe
from rasa_s2stemp.training.process_group import ProcessGroup
from rasa_s2stemp.training.run import Run
from rasa_s2stemp.training.stages import Stages

logger = logging.getLogger(__name__)

_PAIRS_A_BLOCK = 512


@dataclass(frozen=True)
class Trained:
    manifest: Manifest
    table: Table
    vectors: Vectors
    networks: Networks
    encoder: Encoder | None

    def save(self, model: Path) -> Path:
        """Write the style into a model folder, in place of any of the same name."""
        destination = style_folder(model, self.manifest.name)
        with replacing(destination) as folder:
            self.networks.save(folder)
            write_table(self.table, self.vectors, folder)
            if self.manifest.bundle_encoder and isinstance(self.encoder, PretrainedEncoder):
                try:
                    self.encoder.save(folder / ENCODER)
                except SafetensorError as error:  # its name for a full disk
                    raise OSError(str(error)) from error
            write_manifest(self.manifest, folder)
        return destination


def train_and_save(config: StyleConfig, data: TrainingData, model: Path, scratch: Path) -> Path:
    """Train a style into a model folder, keeping checkpoints under ``scratch`` until it is there."""
    leads, checkpoints = ProcessGroup.current().leads, scratch / (CHECKPOINTS + folder_name(config.name))
    if leads:
        style_folder(model, config.name)  # fail now, not after training
    style = train_style(config, data, checkpoints=checkpoints)
    if leads:
        style.save(model)
        shutil.rmtree(checkpoints, ignore_errors=True)
    return model / folder_name(config.name)


def train_style(
    config: StyleConfig, data: TrainingData, recipe: Recipe | None = None, checkpoints: Path | None = None
) -> Trained:
    """Train a style, leaving it on the CPU. ``recipe`` stands in for the preset's, in experiments.

    Given a folder for ``checkpoints``, it resumes from those of the same data and settings.
    """
    recipe, group = recipe or RECIPES[config.preset], ProcessGroup.current()
    device = pick_device(config.device, shared=group.size > 1)
    inputs, start = fingerprint(config, data, recipe), None
    resumable = inputs  # with all else that checkpoints depend on
    if config.init_from:
        with open_style(config.init_from, config.name) as folder:
            earlier, start, resumable = read_manifest(folder), Networks.load(folder), digest(inputs, folder)
        recipe = fine_tuning_recipe(recipe, config, data.language, earlier)
        logger.info("Style %r: fine-tuning the trained style %r.", config.name, earlier.name)
    group.require_same((resumable, device.type))
    if device.type == "cuda":
        memory = group.agree(torch.cuda.get_device_properties(device).total_memory)
        examples = (config.preset == "paper" and len(data.pairs)) or len(data.sentences)
        recipe = fill_cards(recipe, len(data.sentences), examples, memory, group.size)

    kept = checkpoints and checkpoints / digest((resumable, device.type, recipe))
    budget = 60 * (config.max_minutes or math.inf)
    run = Run(config.name, device, Random(config.seed), group, Checkpoints(kept, group), budget)
    logger.info(
        "Style %r: training on %d sentences and %d pairs, on the %s%s.",
        *(config.name, len(data.sentences), len(data.pairs), device.type.upper()),
        f" in {group.size} processes" if group.size > 1 else "",
    )
    try:
        cards = [device] if device.type == "cuda" else []
        with torch.random.fork_rng(cards), threads_for(recipe.architecture):
            torch.manual_seed(config.seed)
            style = _train(run, config, data, recipe, start, inputs)
    except torch.cuda.OutOfMemoryError as error:
        raise TrainingError(
            f"Style {config.name!r}: the GPU ran out of memory. Training expects a whole card: "
            "stop what else is using it, or set 'device: cpu'."
        ) from error
    logger.info("Style %r: trained in %.0f s.", config.name, run.clock())
    return style


def _train(
    run: Run, config: StyleConfig, data: TrainingData, recipe: Recipe, start: Networks | None, inputs: str
) -> Trained:
    stages, name, encoder, threshold = Stages(run, recipe, data, start), READER, None, None
    if config.preset == "paper":
        (table, networks), vectors, threshold = stages.learn_as_the_paper(), NO_VECTORS, 0.0
    else:
        if config.encoder not in (None, READER):
            folder = Path(str(config.encoder)).expanduser()
            name = str(folder.resolve() if folder.is_dir() else config.encoder)
            encoder = load_encoder(name)
        reader = load_reader(data.language)
        messages = _encode_pairs(run, data, encoder or reader)
        table, offers, networks = stages.learn_voice(Sorter(reader), config.check)
        vectors = Vectors(offers, messages, np.array([pair.reply for pair in data.pairs], dtype=int))
        seldom = f"{SELDOM_SAID}: {len(seldom_said(table.sentences, vectors.replies.tolist()))}."
        for line in (*coverage(table.wordings, config.check, data.language), seldom):
            logger.info("Style %r: %s", config.name, line)
    metrics = {"sentences": len(data.sentences), "pairs": len(data.pairs), "curves": run.curves}
    revision = encoder.revision if encoder else None
    training = Training(
        config.preset, config.seed, recipe.architecture, name, revision, threshold, metrics, inputs
    )
    manifest = Manifest(
        config.name, data.language, config.check, config.reply, config.bundle_encoder, training
    )
    return Trained(manifest, table, vectors, networks, encoder)


def _encode_pairs(run: Run, data: TrainingData, encoder: Encoder | Reader) -> np.ndarray:
    def encode(texts: Sequence[str]) -> torch.Tensor:
        if isinstance(encoder, Reader):
            meaning = load_matcher(encoder.tuned).meaning
            return torch.from_numpy(
                np.stack(on_all_cores(lambda text: meaning(encoder.states(words_of(text))[0]), texts))
            )
        return torch.from_numpy(encoder.encode(texts))

    texts = [detokenize(pair.message, data.language) for pair in data.pairs]
    return run.in_blocks("pairs", texts, _PAIRS_A_BLOCK, encode).numpy() if texts else NO_VECTORS.messages
