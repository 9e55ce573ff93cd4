"""Compares the 8-bit reader's verdicts and choices with those of the same weights in float32.

python -m training.builtin.in_float --data DATA
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from safetensors.torch import load_file
from transformers import AutoModel

from rasa_s2stemp.models.base_model import BASE_MODELS, SHIPPED, TOKENISER
from rasa_s2stemp.models.reader import ADAPTER, Reader, WordPieces, load_reader
from training.builtin.data import FOLDER, read_table
from training.builtin.real import news
from training.builtin.rounds import Unscreened


class FloatReader(Reader):
    def __init__(self) -> None:
        vars(self).update(vars(load_reader("en")))
        base, adapter = BASE_MODELS["en"].folder(), load_file(SHIPPED / "en" / ADAPTER)
        self._model = AutoModel.from_pretrained(base, add_pooling_layer=False).eval().requires_grad_(False)
        self._pieces = WordPieces(base / TOKENISER)
        for name in (key.removesuffix(".up") for key in adapter if key.endswith(".up")):
            self._model.get_parameter(f"{name}.weight").add_(
                adapter[f"{name}.up"].float() @ adapter[f"{name}.down"].float()
            )

    def _encode(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        ids, starts = self._pieces.split(words)
        layers = self._model(torch.tensor([ids]), output_hidden_states=True).hidden_states
        return torch.cat([layers[len(layers) // 2], layers[-1]], 2)[0].numpy(), np.array(starts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    messages = [each.message for each in news(parser.parse_args().data, "valid")[:300]]
    grave = [row["message"] for row in read_table(FOLDER / "held_out/test_en.tsv") if row["kind"] == "grave"]
    found = []
    for name, reader in (("8 bits", load_reader("en")), ("float32", FloatReader())):
        style = Unscreened("question", reader)
        found.append([(style.screen.judge(m).kind, style.best(m).text) for m in messages])
        passed = sum(not style.screen.judge(message).sensitive for message in grave)
        print(f"{name}: {passed} of {len(grave)} grave test messages pass the screen.")
    for column, what in enumerate(("kind", "question")):
        print(f"The same {what}: {fmean(a[column] == b[column] for a, b in zip(*found, strict=True)):.1%}")


if __name__ == "__main__":
    main()
