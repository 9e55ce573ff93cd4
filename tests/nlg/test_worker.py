import asyncio
import threading
from contextlib import closing
from functools import partial

from rasa_s2stemp.nlg.worker import Worker


def test_the_newest_job_runs_first_and_an_abandoned_one_never():
    began, release, done = threading.Event(), threading.Event(), []

    async def scenario(worker):
        first = asyncio.create_task(worker.run(lambda: began.set() or release.wait(), 10))
        await asyncio.to_thread(began.wait)
        timeouts = {"old": 10, "abandoned": 0.01, "new": 10}
        jobs = [asyncio.create_task(worker.run(partial(done.append, k), v)) for k, v in timeouts.items()]
        await asyncio.wait([jobs[1]])
        release.set()
        return await asyncio.gather(first, *jobs, return_exceptions=True)

    with closing(Worker()) as worker:
        outcomes = asyncio.run(scenario(worker))
    assert done == ["new", "old"]
    assert isinstance(outcomes[2], asyncio.TimeoutError)
