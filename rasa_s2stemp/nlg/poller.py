"""Background work that comes round again."""

import threading
from collections.abc import Callable

from rasa_s2stemp.nlg.logs import log_failure


class Poller(threading.Thread):
    """Runs a job every so many seconds, and at once when woken. A failure is logged and doesn't end it."""

    def __init__(self, what: str, job: Callable[[], None], seconds: float) -> None:
        super().__init__(name=what, daemon=True)
        self._job, self._seconds = job, seconds
        self.woken = threading.Event()
        self.closed = False

    def run(self) -> None:
        while not self.closed:
            self.woken.clear()
            try:
                self._job()
            except Exception as error:
                log_failure(self.name, error)
            self.woken.wait(0 if self.closed else self._seconds)

    def close(self) -> None:
        self.closed = True
        self.woken.set()
        if self.is_alive() and self is not threading.current_thread():  # A finaliser can run on any thread.
            self.join(timeout=10)
