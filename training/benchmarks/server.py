"""Measures `s2stemp serve` on loopback, and exits with 1 if it misses a target. Needs Rasa and Linux.

    python -m training.benchmarks.server --model builtin --messages DATA/real-news/valid.tsv

First the time from start to a styled reply, styled replies a second, and memory. Then authored responses
a second, against baseline_server.py. Then, with styling saturated and the model swapped on the way: failed
requests, the latency of authored responses, and memory.

Like Rasa, the clients open a connection for each request. Every request has a 200-event tracker.
"""

import argparse
import asyncio
import itertools
import json
import re
import shutil
import socket
import statistics
import subprocess
import sys
import tarfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rasa_s2stemp.corpus.files import read_pairs
from rasa_s2stemp.store.archive import COMPONENT_CLASS, open_model
from training.benchmarks import timing

THROUGHPUT_CLIENTS = 8
RATE_CLIENTS = 3
STYLED_CLIENTS = 64
PROBES_A_SECOND = 50
MIN_SPEED_UP = 2
MAX_P99_MS = 50
MAX_MEMORY_GROWTH = 1.1
MAX_START_SECONDS, MAX_MEGABYTES, MIN_STYLED_RATE, MAX_STYLED_P99_MS = 3, 400, 50, 200

AUTHORED = "Booked for noon."
MESSAGES = [
    f"{wish} with {person} on {day}"
    for wish in ("I need a meeting", "Please book a room for lunch", "I had a great workshop")
    for person in ("Anna", "my manager", "the design group", "a new client")
    for day in ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")
]


def make_domain(style: str) -> dict[str, Any]:
    text = "Booked for {time}."
    return {
        "version": "3.1",
        "slots": {"time": {"type": "text", "mappings": [{"type": "custom"}]}},
        "responses": {
            "utter_authored": [{"text": text}],
            "utter_styled": [{"text": text, "metadata": {"s2stemp": {"style": style}}}],
        },
    }


def make_request(response: str, message: str, model_id: str) -> bytes:
    """A request whose tracker has 200 events, in 40 turns, with the keys that Rasa sends."""
    ranking = [{"name": f"intent_{rank}", "confidence": 0.9 / 7**rank} for rank in range(10)]
    parsed = {"text": message, "intent": ranking[0], "entities": [], "intent_ranking": ranking}
    action = {"event": "action", "policy": "RulePolicy", "confidence": 1.0, "hide_rule_turn": False}
    data = dict.fromkeys(["elements", "quick_replies", "buttons", "attachment", "image", "custom"])
    turn: list[dict[str, Any]] = [
        {**action, "name": "utter_authored"},
        {"event": "bot", "text": AUTHORED, "data": data},
        {**action, "name": "action_listen"},
        {"event": "user", "text": message, "parse_data": parsed, "input_channel": "rest"},
        {"event": "slot", "name": "time", "value": "noon"},
    ]
    metadata = {"model_id": model_id, "assistant_id": "bench"}
    events = [{**event, "timestamp": 1.7e9 + n, "metadata": metadata} for n, event in enumerate(turn * 40)]
    tracker = {"sender_id": "SENDER", "slots": {"time": "noon"}, "latest_message": parsed, "events": events}
    request = {"response": response, "arguments": {}, "tracker": tracker, "channel": {"name": "rest"}}
    return json.dumps(request).encode()


def write_archive(path: Path, styles: list[Path], domain: dict[str, Any], model_id: str) -> None:
    node = {"uses": COMPONENT_CLASS, "resource": {"name": "styles"}}
    metadata = path.with_name("metadata.json")
    metadata.write_text(
        json.dumps({"model_id": model_id, "domain": domain, "predict_schema": {"nodes": {"styles": node}}})
    )
    with tarfile.open(path, "w:gz", compresslevel=1) as tar:
        for number, style in enumerate(styles):
            tar.add(style, f"components/styles/{number}")
        tar.add(metadata, metadata.name)


async def call(port: int, path: str, body: bytes = b"") -> bytes:
    """The body of a 200. A bare socket keeps the clients' share of the processor small."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    head = f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\nHost: bench\r\nConnection: close\r\n"
    try:
        writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        answer = await reader.read()
    finally:
        writer.close()
    if not answer.startswith(b"HTTP/1.1 200"):
        raise OSError(f"The server answered {answer[:40]!r}")
    return answer.partition(b"\r\n\r\n")[2]


async def ask(port: int, request: bytes) -> str:
    """How a request ended: "authored", "styled", a fallback's reason, or "failed"."""
    try:
        reply = json.loads(await asyncio.wait_for(call(port, "/nlg", request), 10))
    except (OSError, ValueError, asyncio.TimeoutError):
        return "failed"
    if not reply.get("text", "").startswith(AUTHORED):
        return "failed"
    return (reply["s2stemp_result"]["reason"] or "styled") if "s2stemp_result" in reply else "authored"


@contextmanager
def server(*arguments: object, python: object = sys.executable) -> Iterator[int]:
    """Runs Python with these arguments and then a free port, and yields the port once it answers."""
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        port = placeholder.getsockname()[1]
    with subprocess.Popen([str(python), "-W", "ignore", *map(str, arguments), str(port)]) as process:
        try:
            while asyncio.run(ask(port, make_request("utter_authored", "Hello", "first"))) == "failed":
                if process.poll() is not None:
                    sys.exit("A server did not start.")
                time.sleep(0.02)
            yield port
        finally:
            process.terminate()


async def throughput(port: int, seconds: float) -> float:
    request = make_request("utter_authored", MESSAGES[0], "first")
    started = time.monotonic()

    async def client() -> int:
        answered = 0
        while time.monotonic() < started + seconds:
            answered += await ask(port, request) == "authored"
        return answered

    answered = sum(await asyncio.gather(*(client() for _ in range(THROUGHPUT_CLIENTS))))
    return answered / (time.monotonic() - started)


async def megabytes_of(port: int) -> int:
    found = re.findall(rb"\nprocess_resident_memory_bytes (\S+)", await call(port, "/metrics"))
    return round(float(found[0]) / 2**20)


async def styling(port: int, started: float, messages: list[str]) -> dict[str, bool]:
    """Each message is new to the server. Only those to which a sentence was added count as styled."""
    while await ask(port, make_request("utter_styled", "I got the job", "first")) != "styled":
        await asyncio.sleep(0.02)
    start_up, latencies, outcomes = time.monotonic() - started, [], Counter[str]()
    requests = [
        make_request("utter_styled", message, "first").replace(b"SENDER", b"%d" % n)
        for n, message in enumerate(messages)
    ]

    async def client() -> None:
        while requests:
            asked = time.monotonic()
            outcomes.update([await ask(port, requests.pop())])
            latencies.append(1000 * (time.monotonic() - asked))

    began = time.monotonic()
    await asyncio.gather(*(client() for _ in range(RATE_CLIENTS)))
    seconds, megabytes = time.monotonic() - began, await megabytes_of(port)
    p99 = statistics.quantiles(latencies, n=100, method="inclusive")[98]
    print(f"From start to the first styled reply: {start_up:.2f} s. Memory after the load: {megabytes} MB.")
    print(
        f"{RATE_CLIENTS} clients: {outcomes['styled'] / seconds:.0f} styled "
        f"of {len(messages) / seconds:.0f} replies a second, p99 {p99:.0f} ms"
    )
    return {
        f"a start in {MAX_START_SECONDS} s": start_up <= MAX_START_SECONDS,
        f"at most {MAX_MEGABYTES} MB": megabytes <= MAX_MEGABYTES,
        f"{MIN_STYLED_RATE} styled replies a second": outcomes["styled"] / seconds >= MIN_STYLED_RATE,
        f"their p99 under {MAX_STYLED_P99_MS} ms": p99 < MAX_STYLED_P99_MS,
    }


async def saturate(port: int, seconds: float, second_archive: Path, models: Path) -> dict[str, bool]:
    """Prints the figures, and returns whether each target was met."""
    requests = {
        model_id: [make_request("utter_styled", f"{message} (SENDER)", model_id) for message in MESSAGES]
        for model_id in ("first", "second")
    }
    probes = {model_id: make_request("utter_authored", MESSAGES[0], model_id) for model_id in requests}
    running, serial, end = "first", itertools.count(), time.monotonic() + seconds
    outcomes: dict[str, Counter[str]] = {model_id: Counter() for model_id in requests}
    latencies: list[float] = []
    megabytes: list[int] = []

    async def styled_client() -> None:
        while time.monotonic() < end:
            number, model_id = next(serial), running
            # No two messages are alike, or the server would remember how it read them.
            request = requests[model_id][number % len(MESSAGES)].replace(b"SENDER", b"%d" % number)
            outcome = await ask(port, request)
            outcomes[model_id][outcome] += 1

    async def probe(due: float) -> None:
        """Timed from when it was due, so that a stall counts against every request it would delay."""
        await asyncio.sleep(due - time.monotonic())
        outcome = await ask(port, probes[running])
        latencies.append(1000 * (time.monotonic() - due))
        outcomes[running][outcome] += 1

    async def swap() -> None:
        """As in a deployment: the archive arrives, and Rasa moves to it a little later."""
        nonlocal running
        await asyncio.sleep(seconds / 6)
        second_archive.rename(models / second_archive.name)
        await asyncio.sleep(seconds / 6)
        running = "second"

    async def watch_memory() -> None:
        for _ in range(12):
            await asyncio.sleep(seconds / 12.5)
            megabytes.append(await megabytes_of(port))

    dues = (end - seconds + (1 + n) / PROBES_A_SECOND for n in range(int(seconds * PROBES_A_SECOND)))
    clients = (styled_client() for _ in range(STYLED_CLIENTS))
    await asyncio.gather(swap(), watch_memory(), *clients, *map(probe, dues))

    p99 = statistics.quantiles(latencies, n=100, method="inclusive")[98]
    print(f"\n{STYLED_CLIENTS} clients asking for styled responses for {seconds:g} s")
    for model_id, counts in outcomes.items():
        print(f"  {model_id} model: {dict(counts.most_common())}")
    print(
        f"  authored: median {statistics.median(latencies):.1f} ms, p99 {p99:.1f}, max {max(latencies):.1f}"
    )
    print(f"  memory in MB, at even intervals: {megabytes}")
    return {
        "no failed request": not any(counts["failed"] for counts in outcomes.values()),
        "styled replies from both models": all(counts["styled"] for counts in outcomes.values()),
        f"authored p99 under {MAX_P99_MS} ms": p99 < MAX_P99_MS,
        "flat memory after the swap": megabytes[-1] <= MAX_MEMORY_GROWTH * megabytes[len(megabytes) // 2],
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", required=True, help="any model with an English style")
    parser.add_argument("--messages", type=Path, required=True, help="pairs, whose messages are sent")
    parser.add_argument("--style", default="question")
    parser.add_argument("--seconds", type=float, default=60, help="how long to saturate styling")
    args = parser.parse_args()

    with TemporaryDirectory() as temporary:
        folder, domain = Path(temporary), make_domain(args.style)
        (folder / "domain.yml").write_text(json.dumps(domain))
        with open_model(args.model) as model:
            for model_id in ("first", "second"):
                write_archive(folder / f"{model_id}.tar.gz", model.styles, domain, model_id)
        models = folder / "models"
        models.mkdir()
        shutil.move(folder / "first.tar.gz", models)

        with server(Path(__file__).with_name("baseline_server.py"), folder / "domain.yml") as port:
            baseline = asyncio.run(throughput(port, args.seconds / 6))
        started = time.monotonic()
        with server("-m", "rasa_s2stemp", "serve", "--model", models, "--port") as port:
            targets = asyncio.run(
                styling(port, started, [message for message, _ in read_pairs(args.messages)])
            )
            ours = asyncio.run(throughput(port, args.seconds / 6))
            print(
                f"\nAuthored responses a second: {ours:.0f}, baseline {baseline:.0f} ({ours / baseline:.1f}x)"
            )
            targets[f"{MIN_SPEED_UP} times the baseline"] = ours >= MIN_SPEED_UP * baseline
            targets |= asyncio.run(saturate(port, args.seconds, folder / "second.tar.gz", models))

    return timing.verdict(targets)


if __name__ == "__main__":
    sys.exit(main())
