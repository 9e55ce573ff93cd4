"""The paper's model, from the package's own stages, decoded as the paper says."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cache
from random import Random

import torch
from torch import Tensor

from rasa_s2stemp.corpus.corpus import Pair
from rasa_s2stemp.models.batches import Messages, Plan
from rasa_s2stemp.models.discriminator import Discriminator
from rasa_s2stemp.models.generator import Generator, Memory, State
from rasa_s2stemp.models.prior import Prior
from rasa_s2stemp.models.templates import Template, TemplatePool
from rasa_s2stemp.text.phrases import segment_starts
from rasa_s2stemp.text.vocabulary import CONTROL_TOKENS
from rasa_s2stemp.training.adversarial import train_adversarially
from rasa_s2stemp.training.data import Split, TrainingData
from rasa_s2stemp.training.discriminator import GAN, train_discriminator
from rasa_s2stemp.training.examples import Examples
from rasa_s2stemp.training.exchanges import Exchanges
from rasa_s2stemp.training.likelihood import train_likelihood
from rasa_s2stemp.training.presets import RECIPES
from rasa_s2stemp.training.prior import Sentences, find_templates, train_prior
from rasa_s2stemp.training.run import Run
from training.paper.budget import Budget, Setting
from training.paper.data import Task, Tokens
from training.paper.decoding import Decoder, Rows

_POOL_SENTENCES = 1000
_SEGMENTED_A_BATCH = 128
_segment_starts = cache(segment_starts)  # a task's priors read the same sentences


def learn_prior(run: Run, task: Task, budget: Budget, corpus: Sequence[Tokens]) -> Prior:
    prior = Prior(budget.architecture, len(task.vocabulary))
    sentences = _sentences(task, prior, [*corpus, *(reply for _, reply in task.valid)])
    rows = list(range(len(sentences.words)))
    train_prior(
        run, prior, budget.unpaired, sentences, Split(rows[: len(corpus)], rows[len(corpus) :], [], [])
    )
    return prior


@dataclass(frozen=True)
class Templates:
    """What a prior makes of a task: a pool from its corpus, and the pairs with their replies' templates."""

    prior: Prior
    pool: list[Template]
    pairs: Examples

    @classmethod
    def find(
        cls, run: Run, task: Task, budget: Budget, prior: Prior, corpus: Sequence[Tokens]
    ) -> "Templates":
        exchanges = [*task.train, *task.valid]
        replies, count = [reply for _, reply in exchanges], len(exchanges)
        pooled = Random(0).sample(corpus, min(_POOL_SENTENCES, len(corpus)))
        templates = find_templates(run, prior, _sentences(task, prior, replies + pooled), _SEGMENTED_A_BATCH)
        pairs = [Pair(message, row) for row, (message, _) in enumerate(exchanges)]
        made = Exchanges(TrainingData(task.language, replies, [1] * count, pairs), templates)
        train, held = list(range(len(task.train))), list(range(len(task.train), count))
        examples = Examples(
            task.vocabulary, budget.architecture, run.device, train, held, made.of_pair, made.reply_length
        )
        return cls(prior, templates[count:], examples)


@dataclass(frozen=True)
class S2STemp:
    task: Task
    budget: Budget
    templates: Templates
    generator: Generator

    @classmethod
    def learn(cls, run: Run, task: Task, budget: Budget, templates: Templates, setting: Setting) -> "S2STemp":
        """By maximum likelihood: S2S-Temp-MLE."""
        generator = Generator(budget.architecture, len(task.vocabulary), 1, setting.dropout)
        generator.start_from(templates.prior)
        train_likelihood(run, generator, budget.paired(setting), templates.pairs)
        return cls(task, budget, templates, generator.eval())

    def tuned(self, run: Run, remedies: bool = False) -> "S2STemp":
        """A copy after the adversarial stage: the paper's, or the package's with its remedies."""
        budget, generator = self.budget, deepcopy(self.generator)
        recipe = replace(
            RECIPES["paper"],
            architecture=budget.architecture,
            extended=remedies,
            discriminator=budget.discriminator,
            adversarial=budget.adversarial,
        )
        discriminator = Discriminator(budget.architecture, len(self.task.vocabulary))
        gan = GAN(run, recipe, generator, discriminator, self._pool())
        train_discriminator(gan, self.templates.pairs)
        train_adversarially(gan, self.templates.pairs)
        return replace(self, generator=generator.eval())

    def answers(self, own_durations: bool = False) -> list[str]:
        """Along a random chain of states with random durations, or else a random sentence's template."""
        generator, messages = self.generator, self.task.test_messages()
        random, pool = Random(0), self._pool()
        drawn = [
            random.choice(self.templates.pool) if own_durations else pool.sample(random) for _ in messages
        ]
        words = range(len(CONTROL_TOKENS), generator.word_count)
        choices = generator.choices(words.start, words.stop)

        def start(words: Tensor) -> Rows:
            memory = generator.encode(Messages(words, torch.empty(0)))
            return Rows((*generator.begin(memory, len(words)), *memory))

        def advance(rows: Rows, previous: Tensor, plan: Plan) -> tuple[Tensor, Rows]:
            probs, state = generator.step(Memory(*rows[2:]), State(*rows[:2]), previous, plan, choices)
            return probs, Rows((*state, *rows[2:]))

        return list(map(self.task.text, Decoder(start, advance, words).replies(messages, drawn)))

    def _pool(self) -> TemplatePool:
        return TemplatePool(self.templates.pool, self.templates.prior.longest)


def _sentences(task: Task, prior: Prior, sentences: Sequence[Tokens]) -> Sentences:
    starts = [_segment_starts(sentence, task.language, prior.longest) for sentence in sentences]
    return Sentences(list(map(task.vocabulary.encode, sentences)), starts)
