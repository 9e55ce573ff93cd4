"""How long `s2stemp review` takes to show the first of 100,000 turns, and its memory. Needs Linux.

    python -m training.benchmarks.review --messages DATA/real-news/valid.tsv

The turns are a broker's JSON Lines, five to a conversation. It then replays them for ten seconds.
"""

import json
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import urlopen

from rasa_s2stemp.corpus.files import read_pairs
from training.benchmarks import timing

TURNS, TURNS_A_CONVERSATION, REPLAY_SECONDS = 100_000, 5, 10


def events(messages: list[str]) -> Iterator[dict[str, Any]]:
    ranking = [{"name": f"intent_{rank}", "confidence": 0.9 / 7**rank} for rank in range(10)]
    result = {"style": "question", "text": "How did it go?", "source": "builtin", "score": 0.8}
    metadata = {"utter_action": "utter_noted", "s2stemp_result": result}
    for turn, message in enumerate(islice(cycle(messages), TURNS)):
        stamp = {"sender_id": str(turn // TURNS_A_CONVERSATION), "timestamp": 1.7e9 + turn}
        parsed = {"text": message, "intent": ranking[0], "entities": [], "intent_ranking": ranking}
        yield {**stamp, "event": "user", "text": message, "parse_data": parsed}
        yield {**stamp, "event": "action", "name": "utter_noted"}
        yield {**stamp, "event": "bot", "text": "Noted. How did it go?", "metadata": metadata}
        yield {**stamp, "event": "action", "name": "action_listen"}


def get(port: int, view: str) -> Any:
    with urlopen(f"http://127.0.0.1:{port}/{view}") as answer:
        return json.load(answer)


@contextmanager
def review(file: Path, *flags: str) -> Iterator[tuple[int, int]]:
    """Its port and its process id, once it answers."""
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        port = placeholder.getsockname()[1]
    command = [sys.executable, "-m", "rasa_s2stemp", "review", file.name, "--model", "builtin", *flags]
    with subprocess.Popen(
        [*command, "--port", str(port)], cwd=file.parent, stderr=subprocess.PIPE
    ) as process:
        try:
            assert process.stderr
            if not any(line.startswith(b"Review at") for line in process.stderr):
                sys.exit("The review did not start.")
            yield port, process.pid
        finally:
            process.terminate()


def main() -> None:
    parser = timing.parser(__doc__)
    parser.add_argument("--messages", type=Path, required=True, help="pairs, whose messages are used")
    messages = [message for message, _ in read_pairs(parser.parse_args().messages)]
    with TemporaryDirectory() as folder:
        file = Path(folder, "events.jsonl")
        file.write_text("\n".join(map(json.dumps, events(messages))))
        started = time.monotonic()
        with review(file) as (port, process):
            turns, seconds = get(port, "replies")["total"], time.monotonic() - started
            [peak] = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
        print(f"{turns:,} turns in {file.stat().st_size >> 20} MB: {seconds:.1f} s and {int(peak) >> 10} MB")
        with review(file, "--replay") as (port, _):
            before = get(port, "status")["waiting"]
            time.sleep(REPLAY_SECONDS)
            replayed = (before - get(port, "status")["waiting"]) * TURNS_A_CONVERSATION
        print(f"Replaying: {replayed / REPLAY_SECONDS:.0f} messages a second")


if __name__ == "__main__":
    main()
