"""Runs the GPU tests and the paper-size benchmarks on a CUDA GPU. Exits with 1 if a test fails.

    python -m training.benchmarks.gpu --corpus DATA/en-question/corpus.txt

It needs no Rasa and no download.
"""

import logging
import subprocess
import sys
from pathlib import Path

import torch

from rasa_s2stemp.config import parse_style
from rasa_s2stemp.training.adversarial import Tuner
from rasa_s2stemp.training.batch_sizes import fill_cards
from rasa_s2stemp.training.data import load_data
from rasa_s2stemp.training.devices import has_bfloat16
from rasa_s2stemp.training.style import train_style
from training.benchmarks import adversarial, prior, timing

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "training/samples/question.txt"
# The size of the paper's corpora, which decides how far batches grow.
_PAPER_SENTENCES = 500_000


def main() -> int:
    parser = timing.parser(__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="English sentences, one a line")
    corpus = parser.parse_args().corpus
    if not torch.cuda.is_available():
        sys.exit("torch finds no CUDA GPU here.")
    device = torch.device("cuda")
    print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}", flush=True)
    tests = subprocess.run([sys.executable, "-m", "pytest", "-q", "tests/training/test_gpu.py"], cwd=ROOT)

    memory = torch.cuda.get_device_properties(device).total_memory
    grown = fill_cards(prior.RECIPE, _PAPER_SENTENCES, _PAPER_SENTENCES, memory, 1)
    prior.run(corpus, device)
    torch.cuda.reset_peak_memory_stats()
    size, precision = grown.prior.batch, "bfloat16" if has_bfloat16(device) else "float32"
    speed = prior.time_fast(prior.read_batches(corpus, size), device, precision)
    print(
        f"  fast, in batches of {size}: {speed.seconds:.3f} s a step, "
        f"{size * prior.TOKENS / speed.seconds:.0f} tokens/s, {speed.megabytes:.0f} MB, "
        f"{speed.share_of_peak:.0%} of the peak"
    )
    adversarial.run(device)
    gan, batch = adversarial.gan_and_batch(device, grown.adversarial.batch)
    seconds = [adversarial.seconds_a_step(Tuner(gan), batch) for _ in range(2)][1]
    print(f"  in batches of {grown.adversarial.batch}: {seconds:.3f} s", flush=True)

    logging.basicConfig(format="%(message)s")
    logging.getLogger("rasa_s2stemp").setLevel(logging.INFO)
    config = parse_style("question", {"corpus": SAMPLE, "pairs": adversarial.PAIRS, "preset": "paper"})
    train_style(config, load_data(config))
    return int(tests.returncode != 0)


if __name__ == "__main__":
    sys.exit(main())
