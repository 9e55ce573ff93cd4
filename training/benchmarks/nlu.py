"""Scores the example bot's NLU. Exits with 1 on a miss.

    python -m training.benchmarks.nlu snips FOLDER       # trains the bot's pipeline on Snips
    python -m training.benchmarks.nlu meetings FOLDER    # the bot as it is, on real meeting requests

The Snips folder has train.jsonl and test.jsonl, one query a line:
{"intent": "PlayMusic", "chunks": [{"text": "play "}, {"text": "Blues", "entity": "genre"}]}
Slot F1 is micro-averaged, and a slot is right only if its type and both ends are. To try another pipeline,
use --tune, which leaves test.jsonl unread.

The meetings folder has valid.tsv, with the columns intent and message: CLINC150's schedule_meeting and
meeting_schedule queries. Only counts are printed, so that the messages stay unseen.

A fallback counts as a wrong intent.
"""

import argparse
import asyncio
import csv
import json
import logging
import os
import sys
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

CONFIG = Path(__file__).resolve().parents[2] / "bot_example" / "config.yml"
MIN_ACCURACY = 0.97
MIN_SLOT_F1 = 0.80
MIN_MEETINGS_ACCURACY = 0.90
TUNING_FOLDS = 5

Slot = tuple[str, int, int]


@dataclass(frozen=True)
class Query:
    text: str
    intent: str
    slots: frozenset[Slot]


def read_queries(path: Path) -> list[Query]:
    queries = []
    for row in map(json.loads, filter(str.strip, path.read_text(encoding="utf-8").split("\n"))):
        text, slots = "", set()
        for chunk in row["chunks"]:
            if "entity" in chunk:
                start = len(text) + len(chunk["text"]) - len(chunk["text"].lstrip())
                slots.add((chunk["entity"], start, start + len(chunk["text"].strip())))
            text += chunk["text"]
        queries.append(Query(text, row["intent"], frozenset(slots)))
    return queries


def as_example(query: Query) -> dict[str, Any]:
    entities = [
        {"entity": name, "start": start, "end": end, "value": query.text[start:end]}
        for name, start, end in sorted(query.slots, key=lambda slot: slot[1])
    ]
    return {"text": query.text, "intent": query.intent, "entities": entities}


def train(config: Path, data: Path, folder: Path) -> str:
    """Train the config's pipeline, less its styles, and return the archive's path."""
    from rasa.model_training import train_nlu

    settings = yaml.safe_load(config.read_text(encoding="utf-8"))
    settings["pipeline"] = [step for step in settings["pipeline"] if "S2STemp" not in step["name"]]
    (folder / "config.yml").write_text(yaml.safe_dump(settings))
    return train_nlu(str(folder / "config.yml"), str(data), str(folder))


async def predict(model: str, queries: Sequence[Query]) -> list[Query]:
    from rasa.core.agent import Agent
    from rasa.utils.log_utils import configure_structlog

    configure_structlog(logging.WARNING)
    agent = Agent.load(model)
    predictions = []
    for query in queries:
        parsed = await agent.parse_message(query.text)
        slots = frozenset((entity["entity"], entity["start"], entity["end"]) for entity in parsed["entities"])
        predictions.append(Query(query.text, parsed["intent"]["name"], slots))
    return predictions


def score(truths: Sequence[Query], predictions: Sequence[Query]) -> tuple[float, float]:
    """Intent accuracy and slot F1."""
    pairs = list(zip(truths, predictions, strict=True))
    accuracy = sum(truth.intent == guess.intent for truth, guess in pairs) / len(pairs)
    right = sum(len(truth.slots & guess.slots) for truth, guess in pairs)
    total = sum(len(truth.slots) + len(guess.slots) for truth, guess in pairs)
    return accuracy, 2 * right / max(total, 1)


def is_right(truth: Query, guess: Query) -> bool:
    """CLINC150 files questions about free rooms under schedule_meeting."""
    if truth.intent == "meeting_schedule":
        return guess.intent == "list_meetings"
    about_rooms = guess.intent == "check_availability" and "room" in truth.text.lower()
    return guess.intent == "schedule_meeting" or about_rooms


def bench_meetings(options: argparse.Namespace, folder: Path) -> bool:
    with (options.data / "valid.tsv").open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        test = [Query(row["message"], row["intent"], frozenset()) for row in rows]
    model = options.model or train(options.config, options.config.parent / "data" / "nlu", folder)
    pairs = list(zip(test, asyncio.run(predict(str(model), test)), strict=True))
    counts = Counter((truth.intent, guess.intent, is_right(truth, guess)) for truth, guess in pairs)
    for (truth, guess, is_hit), count in sorted(counts.items()):
        print(f"{count:4}  {truth} read as {guess}{'' if is_hit else '  (wrong)'}")
    right = sum(is_right(*pair) for pair in pairs)
    accuracy = right / len(test)
    print(f"intent accuracy  {accuracy:.1%}, {right} of {len(test)}  (target {MIN_MEETINGS_ACCURACY:.0%})")
    return accuracy >= MIN_MEETINGS_ACCURACY


def bench_snips(options: argparse.Namespace, folder: Path) -> bool:
    training = read_queries(options.data / "train.jsonl")
    if options.tune:
        test = training[::TUNING_FOLDS]
        del training[::TUNING_FOLDS]
    else:
        test = read_queries(options.data / "test.jsonl")
    examples = {"rasa_nlu_data": {"common_examples": [as_example(query) for query in training]}}
    (folder / "nlu.json").write_text(json.dumps(examples))
    started = time.monotonic()
    model = train(options.config, folder / "nlu.json", folder)
    seconds = time.monotonic() - started
    accuracy, slot_f1 = score(test, asyncio.run(predict(model, test)))
    print(f"Trained on {len(training)} queries in {seconds:.0f} s, scored on {len(test)}.")
    print(f"intent accuracy  {accuracy:.1%}  (target {MIN_ACCURACY:.0%})")
    print(f"slot F1          {slot_f1:.3f}  (target {MIN_SLOT_F1:.2f})")
    return accuracy >= MIN_ACCURACY and slot_f1 >= MIN_SLOT_F1


def main() -> None:
    benches = {"snips": bench_snips, "meetings": bench_meetings}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("benchmark", choices=benches)
    parser.add_argument("data", type=Path, help="the benchmark's folder")
    parser.add_argument("--config", type=Path, default=CONFIG, help="a Rasa config.yml (default: the bot's)")
    parser.add_argument("--tune", action="store_true", help="snips: score on a fifth of train.jsonl instead")
    parser.add_argument("--model", type=Path, help="meetings: score this archive, and train nothing")
    options = parser.parse_args()
    sys.path.insert(0, str(options.config.resolve().parent))  # for the components that are kept beside it
    with TemporaryDirectory() as folder:
        os.environ.update(RASA_TELEMETRY_ENABLED="false", RASA_CACHE_DIRECTORY=str(Path(folder, "cache")))
        try:
            sys.exit(not benches[options.benchmark](options, Path(folder)))
        except FileNotFoundError as error:
            parser.error(str(error))


if __name__ == "__main__":
    main()
