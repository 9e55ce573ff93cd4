"""The prior as a language model, beside a trigram model and a feed-forward network.

Every sentence ends in its stop, and no model scores an end token after that: each gives the log
probability that a text begins with the sentence's tokens.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from rasa_s2stemp.models import semimarkov
from rasa_s2stemp.models.batches import pad
from rasa_s2stemp.models.prior import Prior
from rasa_s2stemp.text.vocabulary import PAD, START
from rasa_s2stemp.training.loop import fit
from rasa_s2stemp.training.presets import Schedule
from rasa_s2stemp.training.run import Run, chunks
from training.paper.ngram import NGramModel

Sentences = Sequence[list[int]]
_CONTEXT = 3


class FeedForward(nn.Module):
    """The embeddings of the three previous words, one hidden layer and a softmax."""

    def __init__(self, words: int, size: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Embedding(words, size),
            nn.Flatten(),
            nn.Linear(_CONTEXT * size, size),
            nn.Tanh(),
            nn.Linear(size, words),
        )

    def forward(self, sentences: Sentences) -> Tensor:
        """log P of each token of the sentences, end to end."""
        words = pad(sentences)
        contexts = functional.pad(words[:, :-1], (_CONTEXT, 0), value=START).unfold(1, _CONTEXT, 1)
        real = words != PAD
        return -functional.cross_entropy(self.layers(contexts[real]), words[real], reduction="none")

    def learn(self, run: Run, schedule: Schedule, corpus: Sentences, held_out: Sentences) -> None:
        def loss(sentences: Sentences) -> Tensor:
            with run.halved():
                return -self(sentences).mean()

        fit(
            *(run, "feed-forward", self, schedule, range(len(corpus))),
            loss=lambda items: loss([corpus[item] for item in items]),
            held_out_loss=lambda: float(loss(held_out)),
        )

    @torch.no_grad()
    def log_probs(self, sentences: Sentences) -> list[float]:
        return [float(self([sentence]).sum()) for sentence in sentences]


def trigram_log_probs(corpus: Sentences, words: int, sentences: Sentences) -> list[float]:
    model = NGramModel(corpus, words)
    return [sum(model.log_probs(sentence)[:-1]) for sentence in sentences]


@torch.no_grad()
def prior_log_probs(prior: Prior, sentences: Sentences) -> list[float]:
    """With no phrase constraints, and with the last segment free to run on past the sentence."""
    found = []
    for batch in chunks(sentences, 64):
        words = pad(batch)
        lengths, extents = (words != PAD).sum(1), torch.arange(prior.longest)
        last = torch.arange(words.shape[1])[:, None] + extents == lengths[:, None, None] - 1  # (B, T, D)
        longer_durations = last * (prior.longest - extents).log()
        emissions = prior.emissions(words, torch.ones_like(words).bool()) + longer_durations[..., None]
        initial = prior.initial.log_softmax(0)
        found += semimarkov.log_likelihood(initial, prior.transitions(), emissions, lengths).tolist()
    return found
