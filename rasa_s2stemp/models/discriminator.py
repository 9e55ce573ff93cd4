"""The discriminator: a CNN that tells people's replies to a message from others (section 4)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from rasa_s2stemp.models.architecture import Architecture
from rasa_s2stemp.models.batches import known
from rasa_s2stemp.text.vocabulary import PAD

_WIDTHS = (1, 2, 3)


class _SentenceCNN(nn.Module):
    def __init__(self, size: int, filters: int) -> None:
        super().__init__()
        self.convolutions = nn.ModuleList(nn.Linear(width * size, filters) for width in _WIDTHS)

    def forward(self, embedded: Tensor, real: Tensor) -> Tensor:
        """Max over the windows that start at a real token, so padding changes nothing: (B, 3·filters)."""
        embedded = embedded * real[:, :, None]
        pooled = []
        for width, convolution in zip(_WIDTHS, self.convolutions, strict=True):
            windows = functional.pad(embedded, (0, 0, 0, width - 1)).unfold(1, width, 1).flatten(2)
            pooled.append((convolution(windows).relu() * real[:, :, None]).amax(1))
        return torch.cat(pooled, 1)


class Discriminator(nn.Module):
    def __init__(self, architecture: Architecture, words: int, dropout: float = 0) -> None:
        super().__init__()
        size, features = architecture.prior_size, len(_WIDTHS) * architecture.filters
        self.compares = architecture.informed
        self.words = nn.Embedding(words, size)
        self.message = _SentenceCNN(size, architecture.filters)
        self.reply = _SentenceCNN(size, architecture.filters)
        self.judge = nn.Sequential(
            nn.Dropout(dropout),
            nn.Linear(features * (3 if self.compares else 2), features),
            nn.ReLU(),
            nn.Linear(features, 1),
        )
        if self.compares:
            # The same filters read both sentences, so that their product means "both have this".
            self.reply.load_state_dict(self.message.state_dict())

    def read(self, messages: Tensor) -> Tensor:
        """The features of messages (B, L), for ``forward``."""
        return self.message(self.words(known(messages, self.words.num_embeddings)), messages != PAD)

    def forward(self, message: Tensor, replies: Tensor) -> Tensor:
        """The logit that each of ``replies``, (B, T), is a person's: (B,). ``message`` has B rows or 1."""
        reply = self.reply(self.words(known(replies, self.words.num_embeddings)), replies != PAD)
        parts = [message.expand_as(reply), reply] + ([message * reply] if self.compares else [])
        return self.judge(torch.cat(parts, 1)).squeeze(1).float()
