"""The stages of one training, in order."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
import torch
from torch import nn

from rasa_s2stemp.models.discriminator import Discriminator
from rasa_s2stemp.models.generator import Generator
from rasa_s2stemp.models.moves import Mood, builtin_moves
from rasa_s2stemp.models.prior import Prior
from rasa_s2stemp.models.sorter import Sorter
from rasa_s2stemp.models.templates import Template, TemplatePool
from rasa_s2stemp.store.networks import Networks
from rasa_s2stemp.store.table import Sentence, Table, tabulate
from rasa_s2stemp.text.vocabulary import Vocabulary
from rasa_s2stemp.training.adversarial import train_adversarially
from rasa_s2stemp.training.data import Split, TrainingData, paired_text, split_data
from rasa_s2stemp.training.discriminator import GAN, train_discriminator
from rasa_s2stemp.training.examples import Examples
from rasa_s2stemp.training.exchanges import Exchanges
from rasa_s2stemp.training.fine_tuning import take_over
from rasa_s2stemp.training.likelihood import train_likelihood
from rasa_s2stemp.training.presets import Recipe
from rasa_s2stemp.training.prior import Sentences, find_templates, train_prior
from rasa_s2stemp.training.rewording import HINTS, Rewording, plain_cores
from rasa_s2stemp.training.run import Run
from rasa_s2stemp.training.writing import keep_wordings, promising, write_wordings

Network = TypeVar("Network", bound=nn.Module)

_SORTED_A_BLOCK, _FEWEST_EXAMPLES = 256, 2400


class Stages:
    """``start`` has the networks to start from, in fine-tuning."""

    def __init__(self, run: Run, recipe: Recipe, data: TrainingData, start: Networks | None) -> None:
        self._run, self._recipe, self._data, self._start = run, recipe, data, start

    def learn_voice(self, sorter: Sorter, check: str) -> tuple[Table, np.ndarray, Networks]:
        """Sort the corpus into moves, and write what is missing. The array is the sentences' vectors."""
        run, data = self._run, self._data
        split = split_data(replace(data, pairs=[]), run.random)  # The networks learn nothing from pairs.
        own = Vocabulary.build(data.sentences, self._recipe.vocabulary)
        tokens = list(map(own.recase, data.sentences))
        rows = run.in_blocks(
            "sorting", tokens, _SORTED_A_BLOCK, lambda block: torch.from_numpy(sorter.rows(block))
        )
        sortings = sorter.parse(rows.numpy())
        styles = {check} if check != "none" else {each.move.style for each in sortings if each.move}
        moves = [move for move in builtin_moves(data.language).values() if move.style in styles]
        plain = plain_cores(moves, sorter.sort)

        texts = [*tokens, *(core.tokens for core in plain)]
        vocabulary = Vocabulary.build(texts, self._recipe.vocabulary)
        prior, templates = self._learn_templates(vocabulary, texts, split)
        plain = [
            core._replace(tokens=vocabulary.recase(core.tokens), template=template)
            for core, template in zip(plain, templates[len(tokens) :], strict=True)
        ]
        given = list(map(Sentence, tokens, data.counts, templates))
        sentences, wordings = tabulate(given, sortings, check, data.language)

        task = Rewording(sentences, sortings, plain)
        # Each draw gives another example, so a small corpus is gone through many times. The held-out examples
        # share its flourishes, all of which the generator must learn, and test it on other cores.
        times = math.ceil(_FEWEST_EXAMPLES / len(tokens))
        items = split.sentences * times, split.held_sentences * times
        examples = Examples(vocabulary, self._recipe.architecture, run.device, *items, task.example)
        gan = self._learn_to_write(prior, templates, examples, HINTS)

        covered = {each.move for each in wordings if each.mood is Mood.ANY or check == "none"}
        lacking = [core for core in plain if core.move and core.move.name not in covered]
        if run.group.leads:
            written = write_wordings(gan, examples, promising(task.flourishes, lacking, sorter), lacking)
            wordings += keep_wordings(written, sorter, check, data.language)
        offers = np.stack([each.offer for each in sortings])
        return Table(vocabulary.forms, sentences, wordings), offers, _networks(vocabulary, prior, gan)

    def learn_as_the_paper(self) -> tuple[Table, Networks]:
        data, split = self._data, split_data(self._data, self._run.random)
        vocabulary = Vocabulary.build(paired_text(data), self._recipe.vocabulary)
        prior, templates = self._learn_templates(vocabulary, data.sentences, split)
        task, sizes = Exchanges(data, templates), (vocabulary, self._recipe.architecture, self._run.device)
        if split.held_pairs:
            examples = Examples(*sizes, split.pairs, split.held_pairs, task.of_pair, task.reply_length)
        else:
            examples = Examples(*sizes, split.sentences, split.held_sentences, task.of_sentence)
        gan = self._learn_to_write(prior, templates, examples, 1)
        table = Table(vocabulary.forms, list(map(Sentence, data.sentences, data.counts, templates)))
        return table, _networks(vocabulary, prior, gan)

    def _learn_templates(
        self, vocabulary: Vocabulary, texts: Sequence[Sequence[str]], split: Split
    ) -> tuple[Prior, list[Template]]:
        """It learns from the corpus, with which ``texts`` start, and segments them all."""
        prior = self._started(Prior(self._recipe.architecture, len(vocabulary)), "prior", vocabulary)
        sentences = Sentences.of(texts, self._data.language, vocabulary, prior.longest)
        train_prior(self._run, prior, self._recipe.prior, sentences, split)
        return prior, find_templates(self._run, prior, sentences, 2 * self._recipe.prior.batch)

    def _learn_to_write(self, prior: Prior, templates: list[Template], examples: Examples, hints: int) -> GAN:
        run, recipe, vocabulary = self._run, self._recipe, examples.vocabulary
        generator = Generator(recipe.architecture, len(vocabulary), hints, recipe.dropout)
        discriminator = Discriminator(recipe.architecture, len(vocabulary), recipe.dropout)
        self._started(generator, "generator", vocabulary).start_from(prior)
        self._started(discriminator, "discriminator", vocabulary)
        gan = GAN(run, recipe, generator, discriminator, TemplatePool(templates, prior.longest))
        train_likelihood(run, generator, recipe.generator, examples)
        train_discriminator(gan, examples)
        train_adversarially(gan, examples)
        return gan

    def _started(self, network: Network, name: str, vocabulary: Vocabulary) -> Network:
        if self._start:
            take_over(network, getattr(self._start, name), vocabulary, self._start.vocabulary)
        return network.to(self._run.device)


def _networks(vocabulary: Vocabulary, prior: Prior, gan: GAN) -> Networks:
    return Networks(vocabulary, prior.cpu(), gan.generator.cpu(), gan.discriminator.cpu())
