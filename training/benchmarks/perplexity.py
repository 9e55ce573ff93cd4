"""Held-out perplexity after training with the fast paths and with the plain ones. Exits with 1 on a miss.

    python -m training.benchmarks.perplexity --corpus DATA/en-question/corpus.txt

Both trainings follow the default recipe from one seed, with no pairs and no encoder, for --steps steps of
the prior and of the generator. The plain one has the prior's direct form, and float32 throughout.
"""

import math
import sys
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import torch
from torch import Tensor

from rasa_s2stemp.config import parse_style
from rasa_s2stemp.corpus.files import read_corpus
from rasa_s2stemp.models.prior import Prior
from rasa_s2stemp.text.vocabulary import PAD
from rasa_s2stemp.training import devices
from rasa_s2stemp.training.data import load_data
from rasa_s2stemp.training.presets import recipe_for
from rasa_s2stemp.training.style import train_style
from training.benchmarks import plain, timing

MAX_RATIO = 1.02
_STAGES = ("prior", "generator (corpus)")


def direct_log_likelihood(prior: Prior, words: Tensor, starts: Tensor) -> Tensor:
    rows = zip(words, starts, words != PAD, strict=True)
    return torch.cat([plain.log_likelihood(prior, row[real], allowed[real]) for row, allowed, real in rows])


def perplexities(lines: list[str], steps: int, fast: bool) -> list[float]:
    recipe = recipe_for("default", len(lines))
    recipe = replace(
        recipe,
        prior=replace(recipe.prior, most_steps=steps),
        corpus=replace(recipe.corpus, most_steps=steps),
        discriminator=replace(recipe.discriminator, most_steps=1),
        adversarial=replace(recipe.adversarial, most_steps=1),
    )
    with ExitStack() as stack:
        if not fast:
            stack.enter_context(mock.patch.object(Prior, "log_likelihood", direct_log_likelihood))
            stack.enter_context(mock.patch.object(devices, "has_bfloat16", return_value=False))
        corpus = Path(stack.enter_context(TemporaryDirectory()), "corpus.txt")
        corpus.write_text("\n".join(lines), encoding="utf-8")
        config = parse_style("question", {"corpus": corpus, "encoder": "none", "device": "cpu"})
        curves = train_style(config, load_data(config), recipe).manifest.metrics["curves"]
    return [math.exp(min(loss for _, loss in curves[stage])) for stage in _STAGES]


def main() -> int:
    parser = timing.parser(__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="English questions, one a line")
    parser.add_argument("--sentences", type=int, default=1500, help="how many lines to use")
    parser.add_argument("--steps", type=int, default=100, help="of each of the two stages")
    args = parser.parse_args()
    lines, targets = read_corpus(args.corpus)[: args.sentences], {}
    fast, slow = (perplexities(lines, args.steps, form) for form in (True, False))
    precision = "bfloat16" if devices.has_bfloat16(torch.device("cpu")) else "float32"
    print(f"Held-out perplexity after {args.steps} steps. The fast generator trains in {precision}.")
    for stage, ours, theirs in zip(_STAGES, fast, slow, strict=True):
        print(f"  {stage:18} plain {theirs:8.3f}   fast {ours:8.3f}")
        targets[f"{stage}: at most {MAX_RATIO} times the plain form's"] = ours <= MAX_RATIO * theirs
    return timing.verdict(targets)


if __name__ == "__main__":
    sys.exit(main())
