"""A BERT or MPNet encoder as an ONNX graph with no weights in it. Each is in a file of its name."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from rasa_s2stemp.models.base_model import CONFIG, read_weights
from rasa_s2stemp.models.reader import ENCODER
from rasa_s2stemp.models.reader_weights import BLOCK, Weights, prepared_weights

_CONTRIB = "com.microsoft"
_ATTENTION = {
    "bert": ("self.query", "self.key", "self.value", "output.dense", "output.LayerNorm"),
    "mpnet": ("attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm"),
}


def write_graph(base: Path, folder: Path) -> None:
    weights = dict(prepared_weights(read_weights(base), {}))
    (folder / ENCODER).write_bytes(build(json.loads((base / CONFIG).read_bytes()), weights))


def build(config: Mapping[str, Any], weights: Weights) -> bytes:
    """The graph takes ``ids``, (T,), and gives ``states``, (T, 2H): of the middle layer, then the last."""
    graph, is_mpnet = _Graph(weights, config["layer_norm_eps"]), config["model_type"] == "mpnet"
    length, zero = graph.node("Shape", "ids"), np.array([0])
    first = np.array([2]) if is_mpnet else zero  # MPNet counts positions from 2.
    places = graph.node(
        "Slice", "embeddings.position_embeddings.weight", first, graph.node("Add", length, first)
    )
    if is_mpnet:
        square = graph.node("Concat", length, length, axis=0)
        bias = graph.node(
            "Slice", "encoder.relative_attention_bias.weight", np.array([0, 0]), square, np.array([2, 3])
        )
    else:
        places, bias = (
            graph.node("Add", places, graph.node("Gather", "embeddings.token_type_embeddings.weight", zero)),
            "",
        )
    levels, scales = (
        graph.node("Gather", f"embeddings.word_embeddings.{part}", "ids") for part in ("weight", "scales")
    )
    words = graph.node("Mul", graph.node("Cast", levels, to=TensorProto.FLOAT), scales)
    layers = [graph.add_and_norm(graph.node("Unsqueeze", words, zero), places, "embeddings.LayerNorm")]

    for layer in (f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])):
        *inputs, output, norm = (f"{layer}.attention.{name}" for name in _ATTENTION[config["model_type"]])
        projected = [graph.linear(layers[-1], name) for name in inputs]
        attended = graph.node(
            "MultiHeadAttention",
            *projected,
            "",
            "",
            bias,
            domain=_CONTRIB,
            num_heads=config["num_attention_heads"],
        )
        states = graph.add_and_norm(graph.linear(attended, output), layers[-1], norm)
        wide = graph.node("Gelu", graph.linear(states, f"{layer}.intermediate.dense"), domain=_CONTRIB)
        narrow = graph.linear(wide, f"{layer}.output.dense")
        layers.append(graph.add_and_norm(narrow, states, f"{layer}.output.LayerNorm"))
    # The last layer has most of the meaning, and the middle one most of the grammar.
    both = graph.node("Concat", layers[len(layers) // 2], layers[-1], axis=2)
    return graph.finish(graph.node("Squeeze", both, zero))


class _Graph:
    def __init__(self, weights: Weights, epsilon: float) -> None:
        self._weights, self._epsilon = weights, epsilon
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def node(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{operator}{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def add_and_norm(self, first: str, second: str, name: str) -> str:
        total = self.node("Add", first, second)
        return self.node("LayerNormalization", total, f"{name}.weight", f"{name}.bias", epsilon=self._epsilon)

    def linear(self, states: str, name: str) -> str:
        outputs, blocks, _ = self._weights[f"{name}.weight"].shape
        shape = {"K": blocks * BLOCK, "N": outputs, "bits": 8, "block_size": BLOCK, "accuracy_level": 4}
        inputs = (states, f"{name}.weight", f"{name}.scales", "", "", f"{name}.bias")
        return self.node("MatMulNBits", *inputs, domain=_CONTRIB, **shape)

    def finish(self, states: str) -> bytes:
        nodes = [*self._nodes, helper.make_node("Identity", [states], ["states"])]
        used = {name for node in nodes for name in node.input}
        tensors = [_elsewhere(name, value) for name, value in sorted(self._weights.items()) if name in used]
        inputs = [helper.make_tensor_value_info("ids", TensorProto.INT64, ["tokens"])]
        outputs = [helper.make_tensor_value_info("states", TensorProto.FLOAT, ["tokens", "width"])]
        graph = helper.make_graph(nodes, "reader", inputs, outputs, [*self._constants, *tensors])
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
        return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString())

    def _constant(self, value: np.ndarray) -> str:
        self._constants.append(numpy_helper.from_array(value, f"constant{len(self._constants)}"))
        return str(self._constants[-1].name)


def _elsewhere(name: str, value: np.ndarray) -> Any:
    kind = helper.np_dtype_to_tensor_dtype(value.dtype)
    tensor = TensorProto(name=name, dims=value.shape, data_type=kind, data_location=TensorProto.EXTERNAL)
    tensor.external_data.add(key="location", value=name)
    return tensor
