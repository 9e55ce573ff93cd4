"""A corpus against its first tenth: an epoch's time, peak memory and reply latency. Exits with 1 on a miss.

    python -m training.benchmarks.scaling --corpus DATA/en-question/corpus.txt --pairs DATA/en-question/test.tsv

Each size is trained in a process of its own, with no pairs, by the default recipe for the whole
corpus, but for only --steps steps a stage. So an epoch's time is an estimate: the mean time of those
steps, times the steps in an epoch, for the prior, the generator and the discriminator. All that
training does once (reading, encoding, finding templates) is done in full, and counts towards memory.
"""

import statistics
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from unittest import mock

import torch
from rasa_s2stemp.reply.pipeline import Pipeline

from rasa_s2stemp.config import parse_style
from rasa_s2stemp.corpus.files import read_corpus, read_pairs
from rasa_s2stemp.reply.style import Style as Voice
from rasa_s2stemp.training.data import load_data
from rasa_s2stemp.training.optimiser import Optimiser
from rasa_s2stemp.training.presets import recipe_for
from rasa_s2stemp.training.style import train_style
from training.benchmarks import timing
from training.benchmarks.reply import latencies

MAX_RATIOS = {"epoch": 11, "megabytes": 3, "reply": 1.5}
_STAGES = {"Prior": "prior", "Generator": "corpus", "Discriminator": "discriminator"}
_MESSAGES = 100


class Costs(NamedTuple):
    sentences: int
    words: int
    epoch: float
    once: float
    megabytes: float
    reply: float


def measure(lines: list[str], whole: int, messages: list[str], steps: int, encoder: str | None) -> Costs:
    recipe = recipe_for("default", whole)
    cut: dict[str, Any] = {
        s: replace(getattr(recipe, s), epochs=1, most_steps=steps) for s in _STAGES.values()
    }
    recipe = replace(recipe, **cut, adversarial=replace(recipe.adversarial, most_steps=1))
    seconds: defaultdict[Optimiser, list[float]] = defaultdict(list)
    step = Optimiser.step

    def timed_step(optimiser: Optimiser, *arguments: Any, **keywords: Any) -> None:
        seconds[optimiser].append(timing.timed(lambda: step(optimiser, *arguments, **keywords)))

    started = timing.now()
    with TemporaryDirectory() as folder, mock.patch.object(Optimiser, "step", timed_step):
        corpus = Path(folder, "corpus.txt")
        corpus.write_text("\n".join(lines), encoding="utf-8")
        config = parse_style("question", {"corpus": corpus, "encoder": encoder, "device": "cpu"})
        style = train_style(config, load_data(config), recipe)
    once, megabytes = timing.now() - started - sum(map(sum, seconds.values())), timing.peak_megabytes()
    epoch = 0.0
    for optimiser, times in list(seconds.items())[: len(_STAGES)]:
        batch = getattr(recipe, _STAGES[type(optimiser.network).__name__]).batch
        epoch += statistics.fmean(times[1:]) * len(style.sentences) / batch
    torch.set_num_threads(1)
    reply = statistics.median(latencies(Voice.of(style.manifest, Pipeline(style)), messages))
    return Costs(len(style.sentences), len(style.vocabulary), epoch, once, megabytes, reply)


def main() -> int:
    parser = timing.parser(__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="English questions, one a line")
    parser.add_argument("--pairs", type=Path, required=True, help="its messages are replied to")
    parser.add_argument("--sentences", type=int, default=75_000, help="how many lines are the whole corpus")
    parser.add_argument("--steps", type=int, default=80, help="of each stage, and at most an epoch")
    parser.add_argument("--encoder", help="as the key of that name (default: the preset's)")
    args = parser.parse_args()
    lines = read_corpus(args.corpus)[: args.sentences]
    messages = [message for message, _ in read_pairs(args.pairs)[:_MESSAGES]]
    small, large = (
        timing.in_fresh_process(measure, part, len(lines), messages, args.steps, args.encoder)
        for part in (lines[: len(lines) // 10], lines)
    )
    print(
        f"{torch.get_num_threads()} thread(s), replies on one; an epoch is estimated from {args.steps} steps"
    )
    labels = ("sentences", "words", "an epoch, s", "work done once, s", "peak memory, MB", "median reply, ms")
    for label, low, high in zip(labels, small, large, strict=True):
        print(f"  {label:18} {low:9.0f} {high:9.0f} {high / low:6.2f}x")
    return timing.verdict(
        {
            f"{name} at most {most} times": getattr(large, name) <= most * getattr(small, name)
            for name, most in MAX_RATIOS.items()
        }
    )


if __name__ == "__main__":
    sys.exit(main())
