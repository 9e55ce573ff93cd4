"""An exactly normalised softmax that costs about 2·√V scores a word in place of V."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from rasa_s2stemp.models.batches import send, take
from rasa_s2stemp.models.semimarkov import IMPOSSIBLE


class TwoLevelSoftmax(nn.Module):
    """P(word) = P(its block of consecutive ids) · P(word | block)."""

    def __init__(self, size: int, words: int) -> None:
        super().__init__()
        self.block_size = math.ceil(math.sqrt(words))
        blocks = math.ceil(words / self.block_size)
        self.block = nn.Linear(size, blocks)
        self.weight = nn.Parameter(torch.randn(blocks, self.block_size, size) / math.sqrt(size))
        self.bias = nn.Parameter(torch.zeros(blocks, self.block_size))
        self.unused: Tensor
        unused = torch.arange(blocks * self.block_size).view(blocks, -1) >= words
        self.register_buffer("unused", unused, persistent=False)

    def forward(self, hidden: Tensor, words: Tensor) -> Tensor:
        """log P(words[n] | hidden[n, k]): (N, K, size) and (N,) give (N, K)."""
        block, member = words // self.block_size, words % self.block_size
        bias = self.bias.masked_fill(self.unused, IMPOSSIBLE).index_select(0, block)
        inside = torch.baddbmm(bias[:, None], hidden, take(self.weight, block).transpose(1, 2))
        return _pick(self.block(hidden), block) + _pick(inside, member)

    def by_block(self, hidden: Tensor, rows: Tensor, words: Tensor) -> Tensor:
        """``self(hidden[rows], words)``, with one product for each block in use and no copy of its weights.

        ``rows`` and ``words`` are on the CPU.
        """
        order = words.argsort()
        used, counts = (words[order] // self.block_size).unique_consecutive(return_counts=True)
        order, used, rows, words = (send(indices, hidden.device) for indices in (order, used, rows, words))
        groups = take(hidden, rows[order]).split(counts.tolist())
        weights, biases = take(self.weight, used), self.bias.masked_fill(self.unused, IMPOSSIBLE)[used]
        inside = torch.cat(list(map(functional.linear, groups, weights, biases)))
        members = _pick(inside, words[order] % self.block_size).index_select(0, order.argsort())
        blocks = self.block(hidden).log_softmax(2, dtype=torch.float32)
        return blocks[rows, :, words // self.block_size] + members


def _pick(logits: Tensor, index: Tensor) -> Tensor:
    log_probs = logits.log_softmax(2, dtype=torch.float32)
    return log_probs.gather(2, index[:, None, None].expand(-1, logits.shape[1], 1)).squeeze(2)
