"""The classifier that keeps a positive style quiet after bad news, fitted for the style's own encoder."""

import torch
from torch import Tensor
from torch.nn import functional

from rasa_s2stemp.models.encoder import Encoder
from rasa_s2stemp.text.words import word_list
from rasa_s2stemp.training.run import Run

_FOLDS = 5
_DECAY = 0.1
_BAD_NEWS_CAUGHT = 0.97
# An encoder too weak for that would otherwise silence the style altogether.
_MOST_OTHER_NEWS_LOST = 0.3


def learn_bad_news(run: Run, encoder: Encoder, language: str) -> Tensor:
    """Weights and then a bias, (E + 1,), whose sum with a message's vector is above 0 for bad news.

    The English examples are the more numerous, and serve a multilingual encoder in Chinese too.
    """
    inputs, labels, own = [], [], []
    for source in dict.fromkeys(("en", language)):
        for label, kind in enumerate(("other", "bad")):
            texts = word_list(f"{kind}_news_{source}")
            with run.halved():
                inputs.append(functional.pad(encoder.encode(texts), (0, 1), value=1))
            labels += [label] * len(texts)
            own += [source == language] * len(texts)
    return _fit_with_margin(torch.cat(inputs), torch.tensor(labels).bool(), torch.tensor(own))


def _fit_with_margin(inputs: Tensor, bad: Tensor, own: Tensor) -> Tensor:
    """The bias is set on cross-validated scores of the examples in the style's ``own`` language."""
    folds, scores = torch.arange(len(inputs)) % _FOLDS, torch.zeros(len(inputs))
    for fold in range(_FOLDS):
        held = folds == fold
        scores[held] = inputs[held] @ _logistic_regression(inputs[~held], bad[~held])
    weights = _logistic_regression(inputs, bad)
    weights[-1] -= torch.maximum(
        scores[own & bad].quantile(1 - _BAD_NEWS_CAUGHT),
        scores[own & ~bad].quantile(1 - _MOST_OTHER_NEWS_LOST),
    )
    return weights


def _logistic_regression(inputs: Tensor, labels: Tensor) -> Tensor:
    """By Newton's method."""
    weights = torch.zeros(inputs.shape[1])
    for _ in range(6):
        chances = torch.sigmoid(inputs @ weights)
        curvature = inputs.T @ (inputs * (chances * (1 - chances))[:, None]) + _DECAY * torch.eye(
            len(weights)
        )
        weights -= torch.linalg.solve(curvature, inputs.T @ (chances - labels.float()) + _DECAY * weights)
    return weights
