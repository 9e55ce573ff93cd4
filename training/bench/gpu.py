"""Runs the GPU tests and the training benchmarks on a CUDA GPU. Exits with 1 if a test fails.

    python -m training.bench.gpu

It needs no Rasa, no data beyond the example bot's, and no download.
"""

import logging
import subprocess
import sys
from pathlib import Path

import torch

from rasa_s2stemp.config import parse_style
from rasa_s2stemp.training.batch_sizes import fill_cards
from rasa_s2stemp.training.data import load_data
from rasa_s2stemp.training.devices import has_bfloat16
from rasa_s2stemp.training.style import train_style
from training.bench import adversarial, prior

ROOT = Path(__file__).parents[2]
CORPUS, PAIRS = (ROOT / f"bot_example/styles/question.{kind}" for kind in ("txt", "tsv"))
# The size of the paper's corpora, which decides how far batches grow.
_PAPER_SENTENCES = 500_000


def main() -> int:
    if not torch.cuda.is_available():
        sys.exit("torch finds no CUDA GPU here.")
    device = torch.device("cuda")
    print(
        f"{torch.cuda.device_count()} x {torch.cuda.get_device_name()}, torch {torch.__version__}", flush=True
    )
    tests = subprocess.run([sys.executable, "-m", "pytest", "-q", "tests/training/test_gpu.py"], cwd=ROOT)

    prior.run(CORPUS, device)
    memory = torch.cuda.get_device_properties(device).total_memory
    size = fill_cards(prior.RECIPE, _PAPER_SENTENCES, 0, memory, 1).prior.batch
    torch.cuda.reset_peak_memory_stats()
    speed = prior.time_fast(
        prior.read_batches(CORPUS, size), device, "bfloat16" if has_bfloat16(device) else "float32"
    )
    print(
        f"  fast, in batches of {size}: {size * prior.TOKENS / speed.seconds:.0f} tokens/s, "
        f"{speed.megabytes:.0f} of {memory / 2**20:.0f} MB, {speed.share_of_peak:.0%} of the peak",
        flush=True,
    )

    logging.basicConfig(format="%(message)s")
    logging.getLogger("rasa_s2stemp").setLevel(logging.INFO)
    settings = {"corpus": CORPUS, "pairs": PAIRS, "encoder": "none", "device": "cuda", "max_minutes": 1.5}
    config = parse_style("question", settings)
    adversarial.run(train_style(config, load_data(config)), PAIRS, device)
    return int(tests.returncode != 0)


if __name__ == "__main__":
    sys.exit(main())
