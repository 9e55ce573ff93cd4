"""The vectors nearest to a query. Reading a large table takes longer than all the rest of a reply."""

import torch
from torch import Tensor

_EXACT_UP_TO = 8000
_SKETCH_SIZE = 80
_LOOKED_AT = 10  # times as many as are asked for


class Index:
    """A large table is searched along its main directions first, and only the best of that exactly."""

    def __init__(self, vectors: Tensor) -> None:
        self._vectors, self._sketch = vectors, None
        if len(vectors) > _EXACT_UP_TO:
            sample = vectors[:: len(vectors) // _EXACT_UP_TO]
            directions = torch.linalg.eigh(sample.T @ sample).eigenvectors[:, -_SKETCH_SIZE:]
            self._sketch = directions, vectors @ directions

    def nearest(self, query: Tensor, count: int) -> Tensor:
        """Row numbers, by falling dot product."""
        if self._sketch is None:
            return _top(self._vectors @ query, count)
        directions, sketches = self._sketch
        rows = _top(sketches @ (query @ directions), _LOOKED_AT * count)
        return rows[_top(self._vectors[rows] @ query, count)]


def _top(scores: Tensor, count: int) -> Tensor:
    return scores.topk(min(count, len(scores))).indices
