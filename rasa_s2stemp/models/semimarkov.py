"""Dynamic programs for hidden semi-Markov models, as pure functions of log scores.

Both take, for B sentences of at most T tokens, K states and segments of at most D tokens:

    initial      (K,)          score of the first segment's state
    transition   (K, K)        score of going from the row's state to the column's
    emission     (B, T, D, K)  [b, t, d, k]: score of tokens t to t + d as one segment in state k
    lengths      (B,)          tokens in each sentence, at least 1

Scores are used as given: masking and normalising are the caller's. Segments that run past a
sentence's end are ignored. To forbid something in a sum that needs gradients, score it
``IMPOSSIBLE``; minus infinity would make them NaN.
"""

import torch
from torch import Tensor

from rasa_s2stemp.models.templates import Template

IMPOSSIBLE = -1e9


def log_likelihood(initial: Tensor, transition: Tensor, emission: Tensor, lengths: Tensor) -> Tensor:
    """The log of the summed scores of every segmentation, (B,), by the forward algorithm."""
    batch, steps, _, states = emission.shape
    starting = emission.unbind(1)
    entering = initial.expand(batch, states)
    open_segments: list[tuple[Tensor, ...]] = []
    ending = []
    for step in range(steps):
        open_segments.append((entering[:, None] + starting[step]).unbind(1))
        ending.append(_ending_now(open_segments).logsumexp(0))  # (B, K)
        entering = (ending[-1][:, :, None] + transition).logsumexp(1)
    return _at_ends(ending, lengths).logsumexp(1)


@torch.no_grad()
def viterbi(
    initial: Tensor, transition: Tensor, emission: Tensor, lengths: Tensor
) -> tuple[Tensor, list[Template]]:
    """The best segmentation of each sentence: its score, (B,), and its segments."""
    batch, steps, _, states = emission.shape
    entering = initial.expand(batch, states)
    open_segments: list[tuple[Tensor, ...]] = []
    ending, extents, origins = [], [], []
    for step in range(steps):
        open_segments.append((entering[:, None] + emission[:, step]).unbind(1))
        best, extent = _ending_now(open_segments).max(0)  # (B, K)
        entering, origin = (best[:, :, None] + transition).max(1)
        ending.append(best)
        extents.append(extent)
        origins.append(origin)
    scores, last = _at_ends(ending, lengths).max(1)

    durations = torch.stack(extents, 1).cpu().numpy() + 1  # (B, T, K)
    previous = torch.stack(origins, 1).cpu().numpy()  # (B, T, K)
    templates = []
    for row, (end, state) in enumerate(zip(lengths.tolist(), last.tolist(), strict=True)):
        segments = []
        while end > 0:
            segments.append((state, int(durations[row, end - 1, state])))
            end -= segments[-1][1]
            state = int(previous[row, end - 1, state])
        templates.append(tuple(reversed(segments)))
    return scores, templates


def _at_ends(ending: list[Tensor], lengths: Tensor) -> Tensor:
    return torch.stack(ending, 1)[torch.arange(len(lengths), device=lengths.device), lengths - 1]


def _ending_now(open_segments: list[tuple[Tensor, ...]]) -> Tensor:
    """Scores of the paths whose last segment ends at the newest token, by its duration: (<=D, B, K)."""
    longest = min(len(open_segments), len(open_segments[0]))
    return torch.stack([open_segments[-1 - extent][extent] for extent in range(longest)])
