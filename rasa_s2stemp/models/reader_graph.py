"""A BERT or MPNet encoder with our adapter merged in, as an ONNX graph with 8-bit weights.

It is built from the weights alone, so a machine that only serves needs no torch to prepare it.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from rasa_s2stemp.models.reading import MOST_TOKENS

Weights = Mapping[str, np.ndarray]

# Weights and activations get a scale for each block of this many. One scale for a whole tensor would
# lose all but its few huge features.
_BLOCK = 128
_CONTRIB = "com.microsoft"
_ATTENTION = {
    "bert": ("self.query", "self.key", "self.value", "output.dense", "output.LayerNorm"),
    "mpnet": ("attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm"),
}


def build(config: Mapping[str, Any], base: Weights, adapter: Weights) -> bytes:
    """The graph takes ``ids``, (T,), and gives ``states``, (T, 2H): the middle layer's, then the last one's.

    ``adapter`` has a pair ``NAME.down`` and ``NAME.up`` for each tuned matrix, whose product is added to it.
    """
    graph, is_mpnet = _Graph(base, adapter, config["layer_norm_eps"]), config["model_type"] == "mpnet"
    length = graph.node("Shape", "ids")
    positions = graph.weight("embeddings.position_embeddings.weight")
    if is_mpnet:
        positions = positions[2:]
        table = graph.weight("encoder.relative_attention_bias.weight")[_distance_buckets()]
        square = graph.node("Concat", length, length, axis=0)
        bias = graph.node("Slice", table.transpose(2, 0, 1)[None], np.array([0, 0]), square, np.array([2, 3]))
    else:
        positions, bias = positions + graph.weight("embeddings.token_type_embeddings.weight")[0], ""
    levels, scales = _in_8_bits(graph.weight("embeddings.word_embeddings.weight"))
    words = graph.node("Cast", graph.node("Gather", levels.astype(np.int8), "ids"), to=TensorProto.FLOAT)
    words = graph.node(
        "Unsqueeze", graph.node("Mul", words, graph.node("Gather", scales, "ids")), np.array([0])
    )
    places = graph.node("Slice", positions[:MOST_TOKENS], np.array([0]), length)
    states = graph.add_and_norm(words, places, "embeddings.LayerNorm")

    heads, layers = config["num_attention_heads"], []
    for layer in (f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])):
        *inputs, output, norm = (f"{layer}.attention.{name}" for name in _ATTENTION[config["model_type"]])
        projected = [graph.linear(states, name) for name in inputs]
        attended = graph.node(
            "MultiHeadAttention", *projected, "", "", bias, domain=_CONTRIB, num_heads=heads
        )
        states = graph.add_and_norm(graph.linear(attended, output), states, norm)
        wide = graph.node("Gelu", graph.linear(states, f"{layer}.intermediate.dense"), domain=_CONTRIB)
        narrow = graph.linear(wide, f"{layer}.output.dense")
        states = graph.add_and_norm(narrow, states, f"{layer}.output.LayerNorm")
        layers.append(states)
    # The last layer has most of the meaning, and the middle one most of the grammar.
    both = graph.node("Concat", layers[len(layers) // 2 - 1], states, axis=2)
    return graph.finish(graph.node("Squeeze", both, np.array([0])))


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


class _Graph:
    def __init__(self, base: Weights, adapter: Weights, epsilon: float) -> None:
        self._base, self._adapter, self._epsilon = base, adapter, epsilon
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def weight(self, name: str) -> np.ndarray:
        return self._base[name].astype(np.float32)

    def node(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{operator}{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def add_and_norm(self, first: str, second: str, name: str) -> str:
        total, gain, bias = self.node("Add", first, second), *self._pair(name)
        return self.node("LayerNormalization", total, gain, bias, epsilon=self._epsilon)

    def linear(self, states: str, name: str) -> str:
        matrix, bias = self._pair(name)
        if f"{name}.up" in self._adapter:
            up, down = (self._adapter[f"{name}.{half}"].astype(np.float32) for half in ("up", "down"))
            matrix += up @ down
        outputs, inputs = matrix.shape
        levels, scales = _in_8_bits(matrix.reshape(outputs, -1, _BLOCK))
        levels = (levels + 128).astype(np.uint8)
        shape = {"K": inputs, "N": outputs, "bits": 8, "block_size": _BLOCK, "accuracy_level": 4}
        return self.node(
            "MatMulNBits", states, levels, scales.ravel(), "", "", bias, domain=_CONTRIB, **shape
        )

    def finish(self, states: str) -> bytes:
        nodes = [*self._nodes, helper.make_node("Identity", [states], ["states"])]
        inputs = [helper.make_tensor_value_info("ids", TensorProto.INT64, ["tokens"])]
        outputs = [helper.make_tensor_value_info("states", TensorProto.FLOAT, ["tokens", "width"])]
        graph = helper.make_graph(nodes, "reader", inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
        return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString())

    def _pair(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self.weight(f"{name}.weight"), self.weight(f"{name}.bias")

    def _constant(self, value: np.ndarray) -> str:
        self._constants.append(numpy_helper.from_array(value, f"constant{len(self._constants)}"))
        return str(self._constants[-1].name)
