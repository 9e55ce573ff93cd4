"""Beam search along many templates in one batch."""

import torch
from torch import Tensor

from rasa_s2stemp.models.batches import Plan
from rasa_s2stemp.models.generator import Choices, Generator, Memory
from rasa_s2stemp.text.vocabulary import END, PAD, START


@torch.inference_mode()
def beam_search(
    generator: Generator, memory: Memory, plan: Plan, choices: Choices, width: int
) -> list[list[tuple[list[int], float]]]:
    """For each of the plan's N templates, its best ``width`` replies to one message, with their log P.

    A reply ends with its template, or at END if that is among the choices.
    """
    count, steps = plan.states.shape
    found: list[list[tuple[list[int], float]]] = [[] for _ in range(count)]
    active = torch.arange(count)  # the templates with words still to write
    state = generator.begin(memory, count)
    scores = torch.zeros(count, 1)  # (active, beams): each template starts with one beam
    words = torch.full((count, 1), START)  # (active·beams, steps so far + 1)
    for step in range(steps):
        beams = scores.shape[1]
        now = plan.at(step).rows(active.repeat_interleave(beams))
        probs, state = generator.step(memory, state, words[:, -1], now, choices)
        best, picks = probs.topk(min(width, probs.shape[1]))
        best, following = _keep_ended(best.log(), choices.ids[picks], words[:, -1])

        extended = (scores.reshape(-1, 1) + best).view(len(active), -1)
        scores, kept = extended.topk(min(width, extended.shape[1]))
        parents = torch.arange(len(active))[:, None] * beams + kept // best.shape[1]
        following = following.view(len(active), -1).gather(1, kept)
        grown = torch.cat([words[parents], following[:, :, None]], 2)  # (active, beams, steps so far + 1)

        done = (plan.left_in_sentence[active, step] == 1) | _ended(following).all(1)
        for index, replies, totals in zip(active[done], grown[done], scores[done], strict=True):
            found[index] = [
                ([word for word in reply[1:] if word not in (END, PAD)], total)
                for reply, total in zip(replies.tolist(), totals.tolist(), strict=True)
                if total > -torch.inf
            ]
        if done.all():
            break
        active, scores, words = active[~done], scores[~done], grown[~done].flatten(0, 1)
        state = state.rows(parents[~done].flatten())
    return found


def _ended(words: Tensor) -> Tensor:
    return (words == END) | (words == PAD)


def _keep_ended(log_probs: Tensor, following: Tensor, last: Tensor) -> tuple[Tensor, Tensor]:
    """A beam that has ended has one continuation, PAD, at no cost."""
    ended = _ended(last)[:, None]
    only_first = torch.full_like(log_probs[0], -torch.inf)
    only_first[0] = 0
    return torch.where(ended, only_first, log_probs), following.masked_fill(ended, PAD)
