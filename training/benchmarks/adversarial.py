"""An adversarial step at the paper's size, against one rollout at a time. Exits with 1 on a miss.

    python -m training.benchmarks.adversarial

A step samples 16 replies and 5 rollouts from each of their prefixes, and updates the generator and
the discriminator. The two forms differ only in how they sample and score. The networks are untrained.
"""

import sys
from functools import partial
from pathlib import Path
from random import Random

import torch

from rasa_s2stemp.corpus.files import read_pairs
from rasa_s2stemp.models.discriminator import Discriminator
from rasa_s2stemp.models.generator import Generator
from rasa_s2stemp.models.templates import TemplatePool
from rasa_s2stemp.text.tokens import tokenize
from rasa_s2stemp.text.vocabulary import Vocabulary
from rasa_s2stemp.training.adversarial import Tuner
from rasa_s2stemp.training.discriminator import GAN
from rasa_s2stemp.training.examples import Batch, Example, Examples
from rasa_s2stemp.training.presets import RECIPES
from rasa_s2stemp.training.run import Run
from training.benchmarks import timing
from training.benchmarks.plain import PlainTuner

RECIPE = RECIPES["paper"]
PAIRS = Path(__file__).parents[1] / "samples/question.tsv"
MIN_SPEED_UP = 10
_TEMPLATE = ((0, 2), (1, 3), (2, 2), (3, 3))


def gan_and_batch(device: torch.device, size: int) -> tuple[GAN, Batch]:
    pairs = [(tokenize(message), tokenize(reply)) for message, reply in read_pairs(PAIRS)]
    vocabulary = Vocabulary.build([text for pair in pairs for text in pair], RECIPE.vocabulary)
    drawn = [Example(message, (reply * 10)[:10], _TEMPLATE) for message, reply in pairs[:size]]
    sizes, words = RECIPE.architecture, RECIPE.vocabulary
    networks = Generator(sizes, words, 1).to(device), Discriminator(sizes, words).to(device)
    gan = GAN(Run("bench", device, Random(0)), RECIPE, *networks, TemplatePool([_TEMPLATE], 4))
    return gan, Examples(vocabulary, sizes, device, [], [], lambda item, _: drawn[item]).collate(drawn)


def seconds_a_step(tuner: Tuner, batch: Batch, steps: int = 4) -> float:
    """Every form meets the same random templates."""
    tuner.gan.run.random.seed(0)
    return sum(timing.timed(partial(tuner.step, batch)) for _ in range(steps)) / steps


def run(device: torch.device) -> dict[str, bool]:
    gan, batch = gan_and_batch(device, RECIPE.adversarial.batch)
    seconds_a_step(Tuner(gan), batch)
    fast, slow = (seconds_a_step(form(gan), batch, 2) for form in (Tuner, PlainTuner))
    print(f"An adversarial step at the paper's size, on the {device.type.upper()}")
    print(f"  one rollout at a time: {slow:.3f} s\n  batched: {fast:.3f} s, {slow / fast:.1f}x")
    return {f"{MIN_SPEED_UP} times one rollout at a time": slow >= MIN_SPEED_UP * fast}


if __name__ == "__main__":
    timing.parser(__doc__).parse_args()
    sys.exit(timing.verdict(run(torch.device("cpu"))))
