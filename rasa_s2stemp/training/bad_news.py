"""The classifier that keeps a positive style quiet after bad news, fitted for the style's own encoder."""

import torch
from torch import Tensor

from rasa_s2stemp.models.encoder import Encoder
from rasa_s2stemp.models.meaning import likeness
from rasa_s2stemp.text.words import word_list
from rasa_s2stemp.training.run import Run

_RIDGE = 0.1
_MOST_MESSAGES = 2000
# The package's examples are mostly hard ones, so more of ordinary bad news is caught than this.
_BAD_NEWS_CAUGHT = 0.92
# An encoder too weak for that would otherwise silence the style altogether.
_MOST_OTHER_NEWS_LOST = 0.45


def learn_bad_news(run: Run, encoder: Encoder, language: str, messages: Tensor) -> tuple[Tensor, Tensor]:
    """Kernel ridge regression: ``Meaning.news`` and ``Meaning.news_weights``.

    The pairs' ``messages`` got a positive reply, so they join the examples of other news. The English
    examples are the more numerous, and serve a multilingual encoder in Chinese too.
    """
    vectors, signs, own = [], [], []
    for source in dict.fromkeys(("en", language)):
        for sign, kind in ((-1.0, "other"), (1.0, "bad")):
            texts = word_list(f"{kind}_news_{source}")
            with run.halved():
                vectors.append(encoder.encode(texts))
            signs += [sign] * len(texts)
            own += [source == language] * len(texts)
    messages = messages[:: len(messages) // _MOST_MESSAGES + 1]
    examples = torch.cat([*vectors, messages])
    targets = torch.tensor(signs + [-1.0] * len(messages))
    gram = likeness(examples, examples) + _RIDGE * torch.eye(len(examples))
    inverse = torch.cholesky_inverse(torch.linalg.cholesky(gram))
    weights = inverse @ targets

    # The bias is set on each example's score by a fit that leaves it out, which has this closed form.
    counted = torch.tensor(own + [False] * len(messages))
    scores, bad = (targets - weights / inverse.diag())[counted], targets[counted] > 0
    cut = max(scores[bad].quantile(1 - _BAD_NEWS_CAUGHT), scores[~bad].quantile(1 - _MOST_OTHER_NEWS_LOST))
    return examples, torch.cat([weights, -cut[None]])
