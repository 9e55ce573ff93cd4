"""The base model with our adapter merged in, in 8 bits: the tensors that the shipped encoder.onnx names.

They are made with numpy alone, so a machine that only serves needs no torch.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from rasa_s2stemp.models.reading import MOST_TOKENS

Weights = Mapping[str, np.ndarray]

# Weights and activations get a scale for each block of this many. One scale for a whole tensor would
# lose all but its few huge features.
BLOCK = 128


def prepared_weights(base: Weights, adapter: Weights) -> Iterator[tuple[str, np.ndarray]]:
    """``adapter`` has ``NAME.down`` and ``NAME.up`` for each tuned matrix: it gains their product."""
    for key, half_precision in base.items():
        name, value = key.removesuffix(".weight"), half_precision.astype(np.float32)
        if name.endswith("word_embeddings"):
            levels, scales = _in_8_bits(value)
            yield from {key: levels.astype(np.int8), f"{name}.scales": scales}.items()
        elif name.startswith("encoder.layer") and value.ndim == 2:
            if f"{name}.up" in adapter:
                value += adapter[f"{name}.up"].astype(np.float32) @ adapter[f"{name}.down"].astype(np.float32)
            levels, scales = _in_8_bits(value.reshape(len(value), -1, BLOCK))
            yield from {key: (levels + 128).astype(np.uint8), f"{name}.scales": scales.ravel()}.items()
        elif name.endswith("relative_attention_bias"):
            yield key, value[_distance_buckets()].transpose(2, 0, 1)[None]
        else:
            yield key, value


def _in_8_bits(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Levels from -127 to 127, and a scale for each run along the last axis."""
    scales = np.abs(values).max(-1, keepdims=True).clip(1e-8) / 127
    return np.rint(values / scales), scales


def _distance_buckets() -> np.ndarray:
    """MPNet's: eight exact distances and eight logarithmic ones, on each side."""
    ahead = np.arange(MOST_TOKENS) - np.arange(MOST_TOKENS)[:, None]
    distance = np.abs(ahead)
    far = np.minimum(8 + (2 * np.log2(np.maximum(distance, 8) / 8)).astype(int), 15)
    return np.where(distance < 8, distance, far) + 16 * (ahead > 0)
