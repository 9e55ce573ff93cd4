"""The threads that run the model, so that the event loop never does."""

import asyncio
import math
import os
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

MAX_WAITING = 64
MAX_THREADS = 8  # Beyond that, the Python part of a reply has them waiting for the GIL.
CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")

T = TypeVar("T")


def usable_cpus() -> int:
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # Outside a container, or with no limit.
        quota, period = map(int, CPU_QUOTA.read_text().split())
        cpus = min(cpus, math.ceil(quota / period))
    return cpus


class Workers:
    """Runs one job on each CPU, the newest first.

    Under overload, oldest-first would start every job just before its caller gives up, and so finish
    none in time. Newest-first answers as many callers as the model can, and promptly.
    """

    def __init__(self) -> None:
        self._waiting: dict[Future[Any], Callable[[], Any]] = {}
        self._changed = threading.Condition()
        self._closed = False
        self._threads = [
            threading.Thread(target=self._work, name="s2stemp-replies", daemon=True)
            for _ in range(min(usable_cpus(), MAX_THREADS))
        ]
        for thread in self._threads:
            thread.start()

    async def run(self, job: Callable[[], T], timeout: float) -> T:
        """The job's result. Raises queue.Full, asyncio.TimeoutError, or whatever the job raises."""
        future: Future[T] = Future()
        with self._changed:
            if len(self._waiting) >= MAX_WAITING:
                raise queue.Full
            self._waiting[future] = job
            self._changed.notify()
        try:
            return await asyncio.wait_for(asyncio.wrap_future(future), timeout)
        finally:
            with self._changed:
                self._waiting.pop(future, None)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for thread in set(self._threads) - {threading.current_thread()}:  # A finaliser can run on any.
            thread.join(timeout=5)

    def _work(self) -> None:
        while self._run_next():
            pass

    def _run_next(self) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed)
            if self._closed:
                return False
            future, job = self._waiting.popitem()
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(job())
            except Exception as error:
                future.set_exception(error)
        return True
