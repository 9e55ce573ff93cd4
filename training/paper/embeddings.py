"""The paper's three measures of word vectors."""

import torch
from torch import Tensor
from torch.nn import functional

MEASURES = ("average", "extrema", "greedy")


def word_vector_scores(reply: Tensor, reference: Tensor) -> Tensor:
    """Embedding Average, Extrema and Greedy of two sentences' word vectors, (M, E) and (N, E)."""

    def extrema(vectors: Tensor) -> Tensor:
        return vectors.gather(0, vectors.abs().argmax(0, keepdim=True))[0]

    if not len(reply) or not len(reference):
        return torch.zeros(3)
    cosines = functional.normalize(reply) @ functional.normalize(reference).T
    return torch.stack(
        [
            functional.cosine_similarity(reply.mean(0), reference.mean(0), 0),
            functional.cosine_similarity(extrema(reply), extrema(reference), 0),
            (cosines.amax(0).mean() + cosines.amax(1).mean()) / 2,
        ]
    )
