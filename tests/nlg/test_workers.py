import asyncio
import threading
from contextlib import closing
from functools import partial

import pytest

from rasa_s2stemp.nlg import workers


def test_the_newest_job_runs_first_and_an_abandoned_one_never(monkeypatch):
    monkeypatch.setattr(workers, "MAX_THREADS", 1)
    began, release, done = threading.Event(), threading.Event(), []

    async def scenario(worker):
        first = asyncio.create_task(worker.run(lambda: began.set() or release.wait(), 10))
        await asyncio.to_thread(began.wait)
        timeouts = {"old": 10, "abandoned": 0.01, "new": 10}
        jobs = [asyncio.create_task(worker.run(partial(done.append, k), v)) for k, v in timeouts.items()]
        await asyncio.wait([jobs[1]])
        release.set()
        return await asyncio.gather(first, *jobs, return_exceptions=True)

    with closing(workers.Workers()) as worker:
        outcomes = asyncio.run(scenario(worker))
    assert done == ["new", "old"]
    assert isinstance(outcomes[2], asyncio.TimeoutError)


@pytest.mark.parametrize(("quota", "cpus"), [(None, 6), ("max 100000\n", 6), ("150000 100000\n", 2)])
def test_a_containers_limit_counts(tmp_path, monkeypatch, quota, cpus):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: set(range(6)), raising=False)
    monkeypatch.setattr(workers, "CPU_QUOTA", tmp_path / "cpu.max")
    if quota:
        workers.CPU_QUOTA.write_text(quota)
    assert workers.usable_cpus() == cpus
