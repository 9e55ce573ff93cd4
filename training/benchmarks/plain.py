"""The models written directly, as the paper states them. The fast forms are measured against these."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from rasa_s2stemp.models import semimarkov
from rasa_s2stemp.models.batches import MAX_MESSAGE_TOKENS, Messages, Plan
from rasa_s2stemp.models.generator import Choices
from rasa_s2stemp.models.prior import Prior
from rasa_s2stemp.models.semimarkov import IMPOSSIBLE
from rasa_s2stemp.models.softmax import TwoLevelSoftmax
from rasa_s2stemp.text.vocabulary import END, PAD, START
from rasa_s2stemp.training.adversarial import Tuner


def log_likelihood(prior: Prior, words: Tensor, starts: Tensor) -> Tensor:
    """Of one sentence, (T,): every segment, under every state, with a softmax over every word.

    Segments that begin at the same token share one pass of the GRU.
    """
    cell, length, states = prior.cell, len(words), len(prior.initial)
    from_input = torch.cat([cell.from_state.weight, cell.from_word.weight], 1)
    hidden = from_input.new_zeros(length, states, cell.words.embedding_dim)
    previous, total, scores = torch.full_like(words, START), hidden.new_zeros(length, states), []
    for extent in range(min(prior.longest, length)):
        targets = words[extent:]
        count = len(targets)
        embedded = cell.words(previous[:count, None]).expand(-1, states, -1)
        inputs = torch.cat([cell.states.weight.expand(count, -1, -1), embedded], 2)
        hidden = cell(functional.linear(inputs, from_input, cell.from_state.bias), hidden[:count])
        total = total[:count] + _full_softmax(prior.output, hidden * cell.gates.weight.sigmoid(), targets)
        scores.append(functional.pad(total, (0, 0, 0, length - count), value=IMPOSSIBLE))
        previous = targets
    emission = torch.stack(scores, 1).masked_fill(~starts[:, None, None], IMPOSSIBLE) - math.log(
        prior.longest
    )
    lengths = words.new_tensor([length])
    return semimarkov.log_likelihood(
        prior.initial.log_softmax(0), prior.transitions(), emission[None], lengths
    )


def _full_softmax(output: TwoLevelSoftmax, hidden: Tensor, words: Tensor) -> Tensor:
    """Scores and normalises the whole vocabulary, at a flat softmax's cost, and picks ``words``: (N, K)."""
    bias = output.bias.masked_fill(output.unused, IMPOSSIBLE)
    logits = functional.linear(hidden, output.weight.flatten(0, 1), bias.flatten())
    inside = logits.unflatten(2, bias.shape).log_softmax(3).flatten(2)
    index = words[:, None, None].expand(-1, hidden.shape[1], 1)
    blocks = output.block(hidden).log_softmax(2)
    return (inside.gather(2, index) + blocks.gather(2, index // output.block_size)).squeeze(2)


class PlainTuner(Tuner):
    """One rollout at a time, each encoding the message and reading its prefix afresh."""

    def explore(self, messages: Messages, plan: Plan) -> tuple[Tensor, Tensor]:
        generator, rollouts = self.gan.generator, self.gan.recipe.rollouts
        sizes = generator.architecture
        last = generator.word_count + MAX_MESSAGE_TOKENS * sizes.copying
        choices = generator.choices(END + sizes.templates, last)
        replies = torch.full_like(plan.states, PAD)
        rewards = torch.zeros_like(replies, dtype=torch.float32)
        for row, length in enumerate(plan.left_in_sentence[:, 0].tolist()):
            message = Messages(messages.words[row : row + 1], messages.vectors[row : row + 1])
            template = Plan(*(part[row : row + 1, :length] for part in plan))
            reply = self.complete(message, template, replies[row, :0], choices)
            replies[row, :length] = reply
            for kept in range(1, length):
                endings = [self.complete(message, template, reply[:kept], choices) for _ in range(rollouts)]
                rewards[row, kept - 1] = torch.stack([self._score(message, one) for one in endings]).mean()
            rewards[row, length - 1 :] = self._score(message, reply)
        return replies, rewards

    def complete(self, message: Messages, template: Plan, prefix: Tensor, choices: Choices) -> Tensor:
        generator, kept = self.gan.generator, len(prefix)
        memory = generator.encode(message)
        state, words = generator.begin(memory, 1), functional.pad(prefix, (1, 0), value=START)
        if kept:
            _, state = generator.decode(
                memory, state, words[None, :-1], Plan(*(p[:, :kept] for p in template))
            )
        for step in range(kept, template.states.shape[1]):
            probs, state = generator.step(memory, state, words[-1:], template.at(step), choices)
            likeliest, picks = probs[0].topk(min(self.gan.recipe.top_words, probs.shape[1]))
            words = torch.cat([words, choices.ids[picks[torch.multinomial(likeliest, 1)]]])
        return words[1:]

    def _score(self, message: Messages, reply: Tensor) -> Tensor:
        discriminator = self.gan.discriminator
        return discriminator(discriminator.read(message.words), reply[None]).sigmoid()[0]
