"""The thread that runs the model, so that the event loop never does."""

import asyncio
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

MAX_WAITING = 64

T = TypeVar("T")


class Worker:
    """Runs one job at a time, the newest first.

    Under overload, oldest-first would start every job just before its caller gives up, and so finish
    none in time. Newest-first answers as many callers as the model can, and promptly.
    """

    def __init__(self) -> None:
        self._waiting: dict[Future[Any], Callable[[], Any]] = {}
        self._changed = threading.Condition()
        self._closed = False
        self._thread = threading.Thread(target=self._work, name="s2stemp-replies", daemon=True)
        self._thread.start()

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
            self._changed.notify()
        if self._thread is not threading.current_thread():  # A finaliser can run on any thread.
            self._thread.join(timeout=5)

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
