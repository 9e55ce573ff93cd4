"""Tunes the readers and their later heads on our data, and writes the files that ship.

    python -m training.builtin [--languages en zh] [--parts reader sorter matcher] [--out DIR]

Run it again after an interruption, and it resumes.
"""

import argparse
import json
import logging
import warnings
from itertools import product
from pathlib import Path
from random import Random

import torch
from safetensors.torch import save_file

from rasa_s2stemp.models import base_model
from rasa_s2stemp.models.base_model import ABOUT, BASE_MODELS, SHIPPED
from rasa_s2stemp.models.moves import builtin_moves
from rasa_s2stemp.models.reader import ADAPTER, HEADS, load_reader
from rasa_s2stemp.models.reading import Reading
from training.builtin.data import load_examples
from training.builtin.graph import write_graph
from training.builtin.matching import train_matcher
from training.builtin.network import SCALE
from training.builtin.sorting import train_sorter
from training.builtin.tuning import Tuner, calibrate, tune

EPOCHS = {"en": 2, "zh": 3}
_LATER_HEADS = {"sorter": train_sorter, "matcher": train_matcher}
_HELD_OUT = 0.08  # of the rated messages, to calibrate on


def export(tuner: Tuner, base: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    adapter = {}
    for name, value in tuner.encoder.state_dict().items():
        matrix, _, half = name.partition(".lora_")
        if half:
            adapter[f"{matrix}.{'down' if half[0] == 'A' else 'up'}"] = (value * SCALE**0.5).half()
    save_file(adapter, folder / ADAPTER)
    write_graph(base, folder)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            tuner.heads,
            (torch.zeros(7, tuner.encoder.config.hidden_size), torch.arange(5)),
            folder / HEADS,
            input_names=["states", "starts"],
            output_names=list(Reading._fields[:-1]),
            dynamic_axes={"states": {0: "tokens"}, "starts": {0: "words"}},
            opset_version=17,
            dynamo=False,
        )
    digest = base_model.digest(base_model.read_weights(base))
    about = {"base_digest": digest, "moves": [move.name for move in tuner.moves]}
    (folder / ABOUT).write_text(json.dumps(about, indent=1) + "\n")


def tune_reader(language: str, args: argparse.Namespace, checkpoint: Path) -> None:
    torch.manual_seed(0)
    base, examples = BASE_MODELS[language].folder(), load_examples(language)
    Random(0).shuffle(examples)
    first = round(_HELD_OUT * len(examples))
    held_out = [example for example in examples[:first] if example.ratings]
    examples = [example for example in examples[:first] if not example.ratings] + examples[first:]
    if args.messages:
        examples, held_out = [each for each in examples if each.fits is not None][: args.messages], []
    tuner = Tuner(base, list(builtin_moves(language).values()), examples)
    tune(tuner, examples, args.epochs or EPOCHS[language], checkpoint)
    calibrate(tuner, held_out)
    export(tuner, base, args.out / language)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--languages", nargs="+", choices=list(EPOCHS), default=list(EPOCHS))
    parser.add_argument(
        "--parts", nargs="+", choices=["reader", *_LATER_HEADS], default=["reader", *_LATER_HEADS]
    )
    parser.add_argument("--out", type=Path, default=SHIPPED)
    parser.add_argument("--epochs", type=int, help="of the reader")
    parser.add_argument(
        "--messages", type=int, help="tune on only this many messages' moves, with no ratings"
    )
    args = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("training").setLevel(logging.INFO)
    args.out.mkdir(parents=True, exist_ok=True)
    for language, part in product(args.languages, args.parts):
        checkpoint = args.out / f"{language}-{part}.checkpoint"
        if part == "reader":
            tune_reader(language, args, checkpoint)
        else:
            _LATER_HEADS[part](load_reader(language, shipped=args.out), checkpoint, args.out / language)
        checkpoint.unlink()


if __name__ == "__main__":
    main()
