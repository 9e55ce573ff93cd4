"""An adversarial step, against one rollout at a time. Exits with 1 on a miss.

    python -m training.bench.adversarial --model MODEL --pairs DATA/en-question/train.tsv

A step samples 16 replies and 5 rollouts from each of their prefixes, and updates the generator and
the discriminator. The two forms differ only in how they sample and score.
"""

import sys
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from random import Random

import torch

from rasa_s2stemp.corpus.files import read_pairs
from rasa_s2stemp.models.templates import TemplatePool
from rasa_s2stemp.store.folders import open_style
from rasa_s2stemp.store.style import Style
from rasa_s2stemp.text.tokens import tokenize
from rasa_s2stemp.training.adversarial import Tuner
from rasa_s2stemp.training.data import TrainingData
from rasa_s2stemp.training.discriminator import Contest
from rasa_s2stemp.training.examples import Batch, Example, Examples
from rasa_s2stemp.training.presets import recipe_for
from rasa_s2stemp.training.run import Run
from training.bench import timing
from training.bench.plain import PlainTuner

MIN_SPEED_UP = 10
_BATCHES = 4


def new_contest(style: Style, device: torch.device) -> Contest:
    recipe = recipe_for(style.manifest.preset, len(style.sentences))
    style.discriminator.words.requires_grad_(not style.manifest.architecture.informed)
    pool = TemplatePool(style.templates, style.manifest.architecture.longest_segment)
    networks = style.generator.to(device), style.discriminator.to(device)
    return Contest(Run("bench", device, Random(0)), recipe, *networks, pool)


def make_batches(style: Style, pairs: Path, device: torch.device, size: int) -> list[Batch]:
    """As in training, replies of like length go together: here the corpus's quarters, short to long."""
    data = TrainingData(style.manifest.language, style.sentences, style.counts, [])
    examples = Examples(
        data, style.vocabulary, style.templates, style.meaning, style.manifest.architecture, device
    )
    messages = cycle(tokenize(message) for message, _ in read_pairs(pairs) if message.strip())
    order = sorted(range(len(style.sentences)), key=lambda index: len(style.sentences[index]))
    batches = []
    for number in range(_BATCHES):
        replies = islice(cycle(order[len(order) * (2 * number + 1) // (2 * _BATCHES) :]), size)
        drawn = [Example(next(messages), style.meaning.sentences[reply], reply) for reply in replies]
        batches.append(examples.batch(drawn))
    return batches


def seconds_a_step(tuner: Tuner, batches: list[Batch]) -> float:
    tuner.step(batches[0])
    return sum(timing.timed(partial(tuner.step, batch)) for batch in batches) / len(batches)


def run(style: Style, pairs: Path, device: torch.device) -> dict[str, bool]:
    contest = new_contest(style, device)
    batches = make_batches(style, pairs, device, contest.recipe.adversarial.batch)
    fast, slow = (seconds_a_step(form(contest), batches) for form in (Tuner, PlainTuner))
    print(
        f"An adversarial step on the {device.type.upper()}, {torch.get_num_threads()} thread(s): "
        f"{len(style.vocabulary)} words, replies of {[batch.replies.shape[1] for batch in batches]} tokens"
    )
    print(f"  one rollout at a time: {slow:.3f} s\n  batched: {fast:.3f} s, {slow / fast:.1f}x")
    return {f"{MIN_SPEED_UP} times one rollout at a time": slow >= MIN_SPEED_UP * fast}


def main() -> int:
    parser = timing.parser(__doc__)
    parser.add_argument("--model", type=Path, required=True, help="a model with a trained style")
    parser.add_argument("--style", default="question")
    parser.add_argument("--pairs", type=Path, required=True, help="its messages are used")
    args = parser.parse_args()
    with open_style(args.model, args.style) as folder:
        style = Style.without_encoder(folder)
    return timing.verdict(run(style, args.pairs, torch.device("cpu")))


if __name__ == "__main__":
    sys.exit(main())
