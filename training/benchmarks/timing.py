"""What the benchmarks share: a clock, peak memory, fresh processes and the verdict."""

import argparse
import multiprocessing
import resource
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

import torch

Result = TypeVar("Result")


def parser(description: str | None) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)


def now() -> float:
    """With one thread and no GPU, the process's own time, which other work on the machine disturbs less."""
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
    elif torch.get_num_threads() == 1:
        return time.process_time()
    return time.perf_counter()


def timed(work: Callable[[], object]) -> float:
    started = now()
    work()
    return now() - started


def median_seconds(work: Callable[[], object], repeats: int) -> float:
    """After two runs to warm up."""
    return statistics.median([timed(work) for _ in range(2 + repeats)][2:])


def peak_megabytes() -> float:
    """This process's largest resident size so far."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def in_fresh_process(function: Callable[..., Result], *arguments: Any) -> Result:
    """So that its peak memory is its own. Call it before this process has grown: Linux hands the peak on."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def verdict(targets: dict[str, bool]) -> int:
    """Print each target, and return the exit status."""
    print()
    for target, met in targets.items():
        print(f"{'met   ' if met else 'MISSED'} {target}")
    return 0 if all(targets.values()) else 1
