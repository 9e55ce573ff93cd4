"""Training one style, stage by stage."""

import logging
import math
import time
from dataclasses import replace
from pathlib import Path
from random import Random

import torch

from rasa_s2stemp.config import StyleConfig
from rasa_s2stemp.models.discriminator import Discriminator
from rasa_s2stemp.models.encoder import load_encoder
from rasa_s2stemp.models.generator import Generator
from rasa_s2stemp.models.prior import Prior
from rasa_s2stemp.reply.pool import TemplatePool
from rasa_s2stemp.store.manifest import EncoderRecord, Manifest
from rasa_s2stemp.store.style import Style
from rasa_s2stemp.text.vocabulary import Vocabulary
from rasa_s2stemp.training.adversarial import train_adversarially
from rasa_s2stemp.training.calibration import calibrate
from rasa_s2stemp.training.data import Split, TrainingData, split_data
from rasa_s2stemp.training.discriminator import Contest, train_discriminator
from rasa_s2stemp.training.examples import Examples, Source
from rasa_s2stemp.training.likelihood import seed_embeddings, train_likelihood
from rasa_s2stemp.training.loop import Run, pick_device
from rasa_s2stemp.training.meaning import frame_phrases, learn_meaning
from rasa_s2stemp.training.presets import ENCODERS, Recipe, recipe_for
from rasa_s2stemp.training.prior import train_prior

logger = logging.getLogger(__name__)


def train_style(config: StyleConfig, data: TrainingData, recipe: Recipe | None = None) -> Style:
    """Train a style, leaving it on the CPU. ``recipe`` stands in for the preset's, in experiments."""
    started = time.monotonic()
    recipe = recipe or recipe_for(config.preset, len(data.sentences))
    run = Run(config.name, pick_device(config.device), Random(config.seed))
    logger.info(
        "Style %r: training on %d sentences and %d pairs, on the %s.",
        *(config.name, len(data.sentences), len(data.pairs), run.device.type.upper()),
    )
    name = config.encoder or (ENCODERS[data.language] if recipe.pretrained_encoder else "none")
    if name != "none" and Path(name).expanduser().is_dir():
        name = str(Path(name).expanduser().resolve())
    encoder = load_encoder(name, device=run.device.type)

    split = split_data(data, run.random)
    vocabulary = Vocabulary.build(
        [*data.sentences, *(pair.message for pair in data.pairs)], recipe.vocabulary
    )
    data = replace(data, sentences=list(map(vocabulary.recase, data.sentences)))
    phrases = frame_phrases(data)
    with torch.random.fork_rng([run.device] if run.device.type == "cuda" else []):
        torch.manual_seed(config.seed)
        meaning = learn_meaning(run, encoder, data, vocabulary, phrases, config.check)
        prior, templates = train_prior(run, recipe, data, split, vocabulary)
        examples = Examples(data, vocabulary, templates, meaning, recipe.architecture, run.device)
        contest = _train_networks(run, recipe, prior, examples, split)

    manifest = Manifest(
        *(config.name, data.language, config.check, config.preset, config.seed, recipe.architecture),
        encoder=EncoderRecord(name, encoder.revision, config.bundle_encoder and name != "none"),
        reply=config.reply,
        ranked=recipe.extended,
    )
    style = Style(
        *(manifest, vocabulary, data.sentences, data.counts, templates, phrases, encoder, meaning),
        *(prior.cpu(), contest.generator.cpu(), contest.discriminator.cpu()),
    )
    threshold = calibrate(style, data, split)
    metrics = {"sentences": len(data.sentences), "pairs": len(data.pairs), "curves": run.curves}
    logger.info("Style %r: trained in %.0f s.", config.name, time.monotonic() - started)
    return replace(style, manifest=replace(manifest, threshold=threshold, metrics=metrics))


def _train_networks(run: Run, recipe: Recipe, prior: Prior, examples: Examples, split: Split) -> Contest:
    architecture, words, word_vectors = recipe.architecture, len(examples.vocabulary), examples.meaning.words
    generator = Generator(architecture, words, word_vectors.shape[1], recipe.dropout).to(run.device)
    generator.start_from(prior)
    discriminator = Discriminator(architecture, words, recipe.dropout).to(run.device)
    if architecture.informed:
        seed_embeddings(generator.output.weight, word_vectors, norm=1)
        seed_embeddings(discriminator.words.weight, word_vectors, norm=math.sqrt(architecture.prior_size))
        discriminator.words.requires_grad_(False)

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
