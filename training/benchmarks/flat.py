"""A served reply's time and the server's memory at ten times the usual corpus, domain and conversation.

    python -m training.benchmarks.flat --model MODEL --messages DATA/real-news/valid.tsv

MODEL has a question style with a corpus. Its sentences are repeated to 1,000 and to 10,000.
"""

import asyncio
import json
import statistics
import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from rasa_s2stemp.corpus.files import read_pairs
from rasa_s2stemp.store.folders import open_style
from rasa_s2stemp.store.manifest import read_manifest
from rasa_s2stemp.store.style import read_sorted_table, store_style, write_table
from training.benchmarks import timing
from training.benchmarks.server import ask, make_domain, make_request, megabytes_of, server, write_archive

SENTENCES, RESPONSES, TURNS = 1000, 100, 10
MAX_GROWTH = 1.25


def measure(style: Path, messages: list[str], times: int, folder: Path) -> tuple[float, int]:
    manifest, domain = read_manifest(style), make_domain("question")
    table, vectors = read_sorted_table(style, manifest)
    rows = np.arange(SENTENCES * times) % len(table.sentences)
    copy = store_style(manifest, folder, style)
    write_table(
        replace(table, sentences=[table.sentences[row] for row in rows]),
        vectors._replace(offers=vectors.offers[rows]),
        copy,
    )
    domain["responses"] |= {f"utter_{n}": [{"text": f"Answer {n}."}] for n in range(RESPONSES * times)}
    write_archive(folder / "model.tar.gz", [copy], domain, "first")

    async def send(port: int) -> tuple[float, int]:
        latencies = []
        for message in messages:
            request = json.loads(make_request("utter_styled", message, "first"))
            request["tracker"]["events"] = request["tracker"]["events"][:5] * TURNS * times
            body, asked = json.dumps(request).encode(), time.monotonic()
            if await ask(port, body) == "styled":
                latencies.append(1000 * (time.monotonic() - asked))
        return statistics.median(latencies), await megabytes_of(port)

    with server("-m", "rasa_s2stemp", "serve", "--model", folder / "model.tar.gz", "--port") as port:
        return asyncio.run(send(port))


def main() -> int:
    parser = timing.parser(__doc__)
    parser.add_argument("--model", type=Path, required=True)
    parser.add_argument("--messages", type=Path, required=True, help="pairs, whose messages are sent")
    args = parser.parse_args()
    messages = [message for message, _ in read_pairs(args.messages)[:300]]
    with open_style(args.model, "question") as style, TemporaryDirectory() as folder:
        usual, large = (measure(style, messages, times, Path(folder, str(times))) for times in (1, 10))
    print(f"Median reply: {usual[0]:.1f} ms, then {large[0]:.1f}. Memory: {usual[1]} MB, then {large[1]}.")
    return timing.verdict(
        {name: large[n] <= MAX_GROWTH * usual[n] for n, name in enumerate(("flat time", "flat memory"))}
    )


if __name__ == "__main__":
    sys.exit(main())
