"""Training one style, stage by stage."""

import logging
import math
import shutil
from dataclasses import replace
from pathlib import Path
from random import Random

import torch

from rasa_s2stemp.config import StyleConfig
from rasa_s2stemp.errors import TrainingError
from rasa_s2stemp.models.discriminator import Discriminator
from rasa_s2stemp.models.encoder import load_encoder
from rasa_s2stemp.models.generator import Generator
from rasa_s2stemp.models.prior import Prior
from rasa_s2stemp.reply.pool import TemplatePool
from rasa_s2stemp.store.folders import CHECKPOINTS, folder_name, open_style, style_folder
from rasa_s2stemp.store.manifest import EncoderRecord, Manifest
from rasa_s2stemp.store.style import Style
from rasa_s2stemp.text.vocabulary import Vocabulary
from rasa_s2stemp.training.adversarial import train_adversarially
from rasa_s2stemp.training.batch_sizes import fill_cards
from rasa_s2stemp.training.calibration import calibrate
from rasa_s2stemp.training.checkpoints import Checkpoints
from rasa_s2stemp.training.data import Split, TrainingData, split_data, vocabulary_text
from rasa_s2stemp.training.devices import pick_device
from rasa_s2stemp.training.discriminator import Contest, train_discriminator
from rasa_s2stemp.training.examples import Examples, Source
from rasa_s2stemp.training.fine_tuning import Origin, fine_tuning_recipe
from rasa_s2stemp.training.fingerprint import fingerprint, with_origin
from rasa_s2stemp.training.likelihood import seed_embeddings, train_likelihood
from rasa_s2stemp.training.meaning import frame_phrases, learn_meaning
from rasa_s2stemp.training.presets import ENCODERS, Recipe, recipe_for
from rasa_s2stemp.training.prior import Sentences, find_templates, train_prior
from rasa_s2stemp.training.run import Run
from rasa_s2stemp.training.team import Team

logger = logging.getLogger(__name__)


def train_and_save(config: StyleConfig, data: TrainingData, model: Path, scratch: Path) -> Path:
    """Train a style into a model folder, keeping checkpoints under ``scratch`` until it is there."""
    leads, checkpoints = Team.current().leads, scratch / (CHECKPOINTS + folder_name(config.name))
    if leads:
        style_folder(model, config.name)  # fail now, not after training
    style = train_style(config, data, checkpoints=checkpoints)
    if leads:
        style.save(model)
        shutil.rmtree(checkpoints, ignore_errors=True)
    return model / folder_name(config.name)


def train_style(
    config: StyleConfig, data: TrainingData, recipe: Recipe | None = None, checkpoints: Path | None = None
) -> Style:
    """Train a style, leaving it on the CPU. ``recipe`` stands in for the preset's, in experiments.

    Given a folder for ``checkpoints``, it resumes from those of the same data and settings.
    """
    recipe, team = recipe or recipe_for(config.preset, len(data.sentences)), Team.current()
    device = pick_device(config.device, shared=team.size > 1)
    key = trained_on = fingerprint(config, data, recipe)
    start = None
    if config.init_from:
        with open_style(config.init_from, config.name) as folder:
            start, key = Style.without_encoder(folder), with_origin(key, folder)
        recipe = fine_tuning_recipe(recipe, config, data.language, start.manifest)
        logger.info("Style %r: fine-tuning the trained style %r.", config.name, start.manifest.name)
    team.require_same((key, device.type))
    if device.type == "cuda":
        memory = team.agree(torch.cuda.get_device_properties(device).total_memory)
        recipe = fill_cards(recipe, len(data.sentences), len(data.pairs), memory, team.size)

    kept = checkpoints and checkpoints / with_origin((key, device.type, recipe))
    budget = 60 * (config.max_minutes or math.inf)
    run = Run(config.name, device, Random(config.seed), team, Checkpoints(kept, team), budget)
    logger.info(
        "Style %r: training on %d sentences and %d pairs, on the %s%s.",
        *(config.name, len(data.sentences), len(data.pairs), device.type.upper()),
        f" in {team.size} processes" if team.size > 1 else "",
    )
    try:
        style = _train(run, config, data, recipe, start)
    except torch.cuda.OutOfMemoryError as error:
        raise TrainingError(
            f"Style {config.name!r}: the GPU ran out of memory. Training expects a whole card: "
            "stop what else is using it, or set 'device: cpu'."
        ) from error
    logger.info("Style %r: trained in %.0f s.", config.name, run.clock())
    return replace(style, manifest=replace(style.manifest, fingerprint=trained_on))


def _train(run: Run, config: StyleConfig, data: TrainingData, recipe: Recipe, start: Style | None) -> Style:
    name = config.encoder or (ENCODERS[data.language] if recipe.pretrained_encoder else "none")
    if name != "none" and Path(name).expanduser().is_dir():
        name = str(Path(name).expanduser().resolve())
    encoder = load_encoder(name, device=run.device.type)

    split = split_data(data, run.random)
    vocabulary = Vocabulary.build(vocabulary_text(data), recipe.vocabulary)
    data = replace(data, sentences=list(map(vocabulary.recase, data.sentences)))
    phrases = frame_phrases(data)
    with torch.random.fork_rng([run.device] if run.device.type == "cuda" else []):
        torch.manual_seed(config.seed)
        meaning = learn_meaning(run, encoder, data, vocabulary, phrases)
        origin = Origin(start, vocabulary, meaning.words, name) if start else None
        prior = Prior(recipe.architecture, len(vocabulary)).to(run.device)
        if origin:
            origin.start_prior(prior)
        sentences = Sentences.of(data.sentences, data.language, vocabulary, prior.longest)
        train_prior(run, prior, recipe.prior, sentences, split)
        templates = find_templates(run, prior, sentences, 2 * recipe.prior.batch)
        examples = Examples(data, vocabulary, templates, meaning, recipe.architecture, run.device)
        contest = _train_networks(run, recipe, prior, examples, split, origin)

    manifest = Manifest(
        *(config.name, data.language, config.check, config.preset, config.seed, recipe.architecture),
        encoder=EncoderRecord(name, encoder.revision, config.bundle_encoder),
        reply=config.reply,
        ranked=recipe.extended,
    )
    style = Style(
        *(manifest, vocabulary, data.sentences, data.counts, templates, phrases, encoder, meaning),
        *(prior.cpu(), contest.generator.cpu(), contest.discriminator.cpu()),
    )
    threshold = calibrate(style, data, split)
    metrics = {"sentences": len(data.sentences), "pairs": len(data.pairs), "curves": run.curves}
    return replace(style, manifest=replace(manifest, threshold=threshold, metrics=metrics))


def _train_networks(
    run: Run, recipe: Recipe, prior: Prior, examples: Examples, split: Split, origin: Origin | None
) -> Contest:
    architecture, words, word_vectors = recipe.architecture, len(examples.vocabulary), examples.meaning.words
    generator = Generator(architecture, words, word_vectors.shape[1], recipe.dropout).to(run.device)
    generator.start_from(prior)
    discriminator = Discriminator(architecture, words, recipe.dropout).to(run.device)
    if architecture.informed:
        seed_embeddings(generator.output.weight, word_vectors, norm=1)
        seed_embeddings(discriminator.words.weight, word_vectors, norm=math.sqrt(architecture.prior_size))
        discriminator.words.requires_grad_(False)
    if origin:
        origin.start_generator(generator)
        origin.start_discriminator(discriminator)

    corpus = Source(examples, split.sentences, split.held_sentences, real=False)
    # A handful of pairs is too few to hold any out, and so to train on; they still serve retrieval.
    pairs = Source(examples, split.pairs, split.held_pairs, real=True) if split.held_pairs else None
    if recipe.extended or not pairs:
        train_likelihood(run, "generator (corpus)", generator, recipe.corpus, corpus)
    if pairs:
        train_likelihood(
            run, "generator (pairs)", generator, recipe.pairs, pairs, corpus if recipe.extended else None
        )

    pool = TemplatePool(examples.templates, architecture.longest_segment)
    contest = Contest(run, recipe, generator, discriminator, pool)
    train_discriminator(contest, pairs or corpus)
    train_adversarially(contest, pairs or corpus)
    return contest
