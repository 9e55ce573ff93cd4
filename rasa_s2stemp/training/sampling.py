"""Sampling replies from the generator, and Monte Carlo rollouts from each of their prefixes."""

import torch
from torch import Tensor

from rasa_s2stemp.models.batches import MAX_MESSAGE_TOKENS, Plan
from rasa_s2stemp.models.generator import Generator, Memory
from rasa_s2stemp.text.vocabulary import END, PAD, START


@torch.no_grad()
def sample(generator: Generator, memory: Memory, plan: Plan, top_words: int, rollouts: int = 0) -> Tensor:
    """A reply to each of B messages along its template, each word drawn from the likeliest ``top_words``.

    Returns (1 + (T - 1)·rollouts, B, T). Row 0 holds the replies. Row 1 + t·rollouts + n holds their
    first t + 1 words, completed afresh for the n-th time. All are decoded in one batch. A rollout joins
    it by drawing its first word from its reply's distribution, so no prefix is read or scored twice.
    """
    count, steps = plan.states.shape
    device, architecture = plan.states.device, generator.architecture
    first = END + 1 if architecture.templates else END
    last = generator.word_count + MAX_MESSAGE_TOKENS * architecture.copying
    # A GPU's fast matrix products need a multiple of 8. The choices that this adds are impossible.
    choices = generator.choices(first, last + (first - last) % 8 * plan.states.is_cuda)
    replies = torch.arange(count, device=device)
    owners, state = replies, generator.begin(memory, count)
    words = torch.full((count, 1), START, device=device)
    for step in range(steps):
        now, previous = plan.at(step).rows(owners), words[:, -1]
        probs, state = generator.step(memory.rows(owners), state, previous, now, choices)
        likeliest, picks = probs.topk(min(top_words, probs.shape[1]))
        over = (now.left_in_sentence == 0) | ((previous == END) | (previous == PAD))[:, None]
        if step and rollouts:
            rows = torch.cat([torch.arange(len(owners), device=device), replies.repeat(rollouts)])
            owners, words, likeliest, picks, over = (x[rows] for x in (owners, words, likeliest, picks, over))
            state = state.rows(rows)
        drawn = choices.ids[picks.gather(1, draw(likeliest + 1e-30))]
        words = torch.cat([words, drawn.masked_fill(over, PAD)], 1)
    return words[:, 1:].unflatten(0, (-1, count))


def draw(weights: Tensor) -> Tensor:
    """A column for each row, by weight: (B, 1). ``multinomial`` without its checks, which wait for a GPU."""
    return (weights / torch.empty_like(weights).exponential_()).argmax(1, keepdim=True)
