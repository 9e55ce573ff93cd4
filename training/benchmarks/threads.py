"""A training step of the paper's prior on two threads, alone and while another program holds a core.

    python -m training.benchmarks.threads

Run it on two cores. OMP_WAIT_POLICY=ACTIVE shows what spinning threads cost. Exits with 1 on a miss.
"""

import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import rasa_s2stemp.training  # noqa: F401  (it must come before torch, as it does in training)

# isort: split
import torch

from training.benchmarks import prior, timing

CORPUS = Path(__file__).parents[1] / "voices/courteous.txt"
MAX_SLOWDOWN = 2.5


def seconds_a_step() -> float:
    batches, (network, optimiser) = prior.read_batches(CORPUS, 16), prior.new_prior(torch.device("cpu"))

    def loss(words: torch.Tensor, starts: torch.Tensor) -> torch.Tensor:
        return -network.log_likelihood(words, starts).sum() / words.numel()

    optimiser.step(partial(loss, *batches[0]))
    started = time.monotonic()
    for batch in batches:
        optimiser.step(partial(loss, *batch))
    return (time.monotonic() - started) / len(batches)


def main() -> int:
    timing.parser(__doc__).parse_args()
    torch.set_num_threads(2)
    alone = seconds_a_step()
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as other:
        try:
            shared = seconds_a_step()
        finally:
            other.kill()
    print(f"A step takes {alone:.2f} s alone, and {shared:.2f} s beside another program.")
    return timing.verdict({f"at most {MAX_SLOWDOWN} times as long": shared <= MAX_SLOWDOWN * alone})


if __name__ == "__main__":
    sys.exit(main())
