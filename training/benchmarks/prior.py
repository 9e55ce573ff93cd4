"""A training step of the prior at the paper's size, against the direct form. Exits with 1 on a miss.

    python -m training.benchmarks.prior --corpus DATA/en-question/corpus.txt

A step is the loss, its gradients, clipping and Adam, for 16 English sentences of 12 tokens.
"""

import math
import sys
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor
from torch.utils.flop_counter import FlopCounterMode

from rasa_s2stemp.corpus.files import read_corpus
from rasa_s2stemp.models.prior import Prior
from rasa_s2stemp.text.tokens import tokenize
from rasa_s2stemp.text.vocabulary import Vocabulary
from rasa_s2stemp.training.devices import has_bfloat16, pick_device
from rasa_s2stemp.training.optimiser import Optimiser
from rasa_s2stemp.training.presets import RECIPES
from rasa_s2stemp.training.prior import Sentences
from rasa_s2stemp.training.process_group import ProcessGroup
from rasa_s2stemp.training.run import chunks
from training.benchmarks import plain, timing

RECIPE = RECIPES["paper"]
TOKENS = 12
MIN_SPEED_UP = {"float32": 30, "bfloat16": 60}
MAX_MEGABYTES = 1500
_BATCHES = 8
_MATRIX_SIZE = {"cpu": 1536, "cuda": 8192}

Batch = tuple[Tensor, Tensor]


class Speed(NamedTuple):
    seconds: float  # a step
    share_of_peak: float
    peak: float  # FLOP/s of a large matrix product
    megabytes: float


def read_batches(corpus: Path, size: int) -> list[Batch]:
    """Real sentences, since the fast form gains from their shared prefixes and their phrases."""
    lines = [tokenize(line) for line in read_corpus(corpus)[:20_000]]
    chosen = [tokens for tokens in lines if len(tokens) == TOKENS]
    Random(0).shuffle(chosen)
    chosen = list(islice(cycle(chosen), size * _BATCHES))
    vocabulary = Vocabulary.build(lines, RECIPE.vocabulary)
    sentences = Sentences.of(chosen, "en", vocabulary, RECIPE.architecture.longest_segment)
    return [sentences.tensors(batch) for batch in chunks(range(len(chosen)), size)]


def new_prior(device: torch.device) -> tuple[Prior, Optimiser]:
    torch.manual_seed(0)
    prior = Prior(RECIPE.architecture, RECIPE.vocabulary).to(device)
    return prior, Optimiser(prior, RECIPE.prior.rate, ProcessGroup())


def time_fast(batches: list[Batch], device: torch.device, precision: str) -> Speed:
    prior, optimiser = new_prior(device)

    def loss(words: Tensor, starts: Tensor) -> Tensor:
        with torch.autocast(device.type, torch.bfloat16, enabled=precision == "bfloat16"):
            return -prior.log_likelihood(words, starts).sum() / words.numel()

    def steps(count: int = _BATCHES) -> None:
        for batch in batches[:count]:
            optimiser.step(partial(loss, *batch))

    steps(2)
    seconds, megabytes = timing.timed(steps) / _BATCHES, timing.peak_megabytes()
    if device.type == "cuda":
        megabytes = torch.cuda.max_memory_allocated() / 2**20
    with FlopCounterMode(display=False) as counter:
        steps()
    side = _MATRIX_SIZE[device.type]
    matrix = torch.randn(side, side, device=device, dtype=getattr(torch, precision))
    peak = 2 * side**3 / timing.median_seconds(lambda: matrix @ matrix, 5)
    return Speed(seconds, counter.get_total_flops() / _BATCHES / seconds / peak, peak, megabytes)


def time_direct(batch: Batch, device: torch.device) -> float:
    """In float32. It goes a sentence at a time, as a batch's softmaxes would need some 8 GB."""
    (words, starts), (prior, optimiser) = batch, new_prior(device)
    with torch.no_grad():
        expected = float(prior.log_likelihood(words[:1], starts[:1]))
        found = float(plain.log_likelihood(prior, words[0].to(device), starts[0].to(device)))
    if not math.isclose(found, expected, rel_tol=1e-4):
        sys.exit(f"The two forms disagree: {expected} and {found}.")

    def sentence_loss(row: int) -> Tensor:
        return -plain.log_likelihood(prior, words[row].to(device), starts[row].to(device))[0] / words.numel()

    def step() -> None:
        for row in range(1, len(words)):
            sentence_loss(row).backward()
        optimiser.step(lambda: sentence_loss(0))

    return timing.timed(step) if device.type == "cpu" else timing.median_seconds(step, 3)


def run(corpus: Path, device: torch.device) -> dict[str, bool]:
    precisions = ["float32", "bfloat16"] if has_bfloat16(device) else ["float32"]
    batches = read_batches(corpus, RECIPE.prior.batch)
    speeds = {p: timing.in_fresh_process(time_fast, batches, device, p) for p in precisions}
    direct, tokens, targets = time_direct(batches[0], device), RECIPE.prior.batch * TOKENS, {}
    print(f"The prior at the paper's size, on the {device.type.upper()}, {torch.get_num_threads()} thread(s)")
    print(f"  direct, float32: {direct:.2f} s a step, {tokens / direct:.1f} tokens/s")
    for precision, speed in speeds.items():
        print(
            f"  fast, {precision}: {speed.seconds:.3f} s a step, {tokens / speed.seconds:.0f} tokens/s, "
            f"{direct / speed.seconds:.1f}x, {speed.megabytes:.0f} MB, "
            f"{speed.share_of_peak:.0%} of the peak of {speed.peak / 1e9:.0f} GFLOP/s"
        )
        wanted = MIN_SPEED_UP[precision]
        targets[f"{wanted} times the direct form in {precision}"] = direct >= wanted * speed.seconds
        targets[f"under {MAX_MEGABYTES} MB in {precision}"] = speed.megabytes < MAX_MEGABYTES
    return targets


def main() -> int:
    parser = timing.parser(__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="English sentences, one a line")
    return timing.verdict(run(parser.parse_args().corpus, pick_device("cpu")))


if __name__ == "__main__":
    sys.exit(main())
