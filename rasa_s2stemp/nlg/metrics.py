"""The server's Prometheus metrics. No label takes its value from a request."""

from collections.abc import Callable
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from rasa_s2stemp.nlg.protocol import RESULT_KEY
from rasa_s2stemp.reply.reasons import Source

BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)


class Metrics:
    def __init__(self, is_degraded: Callable[[], bool]) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        shared: dict[str, Any] = {"namespace": "s2stemp", "registry": self.registry}
        self.requests = Counter("requests", "HTTP requests.", ["route", "status"], **shared)
        self._replies = Counter("replies", "Replies to Rasa.", ["source", "reason"], **shared)
        self._unknown = Counter("unknown_responses", "Requests for a response the domain lacks.", **shared)
        self._seconds = Histogram("reply_seconds", "Time to reply.", ["opted_in"], buckets=BUCKETS, **shared)
        Gauge("degraded", "1 while /health lists a problem.", **shared).set_function(is_degraded)

    def count_reply(self, reply: dict[str, Any] | None, seconds: float) -> None:
        result = (reply or {}).get(RESULT_KEY, {})
        self._seconds.labels("true" if result else "false").observe(seconds)
        if reply is None:
            self._unknown.inc()
        else:
            self._replies.labels(result.get("source", Source.AUTHORED), result.get("reason") or "none").inc()
