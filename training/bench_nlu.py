"""Trains the example bot's NLU pipeline on the Snips benchmark and scores it. Exits with 1 on a miss.

    python training/bench_nlu.py SNIPS_FOLDER

The folder has train.jsonl and test.jsonl, one query a line:
{"intent": "PlayMusic", "chunks": [{"text": "play "}, {"text": "Blues", "entity": "genre"}]}

A fallback counts as a wrong intent. Slot F1 is micro-averaged, and a slot is right only if its type and
both ends are. To try another pipeline, use --tune, which leaves test.jsonl unread.
"""

import argparse
import asyncio
import json
import logging
import os
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

CONFIG = Path(__file__).resolve().parents[1] / "bot_example" / "config.yml"
MIN_ACCURACY = 0.97
MIN_SLOT_F1 = 0.80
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


def train(config: Path, queries: Sequence[Query], folder: Path) -> str:
    """Train the config's pipeline, less its styles, and return the archive's path."""
    from rasa.model_training import train_nlu

    settings = yaml.safe_load(config.read_text(encoding="utf-8"))
    settings["pipeline"] = [step for step in settings["pipeline"] if "S2STemp" not in step["name"]]
    (folder / "config.yml").write_text(yaml.safe_dump(settings))
    examples = {"rasa_nlu_data": {"common_examples": [as_example(query) for query in queries]}}
    (folder / "nlu.json").write_text(json.dumps(examples))
    return train_nlu(str(folder / "config.yml"), str(folder / "nlu.json"), str(folder))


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of train.jsonl and test.jsonl")
    parser.add_argument("--config", type=Path, default=CONFIG, help="a Rasa config.yml (default: the bot's)")
    parser.add_argument("--tune", action="store_true", help="score on a fifth of train.jsonl instead")
    options = parser.parse_args()
    try:
        training = read_queries(options.data / "train.jsonl")
        if options.tune:
            test = training[::TUNING_FOLDS]
            del training[::TUNING_FOLDS]
        else:
            test = read_queries(options.data / "test.jsonl")
    except OSError as error:
        parser.error(str(error))

    with TemporaryDirectory() as folder:
        os.environ.update(RASA_TELEMETRY_ENABLED="false", RASA_CACHE_DIRECTORY=str(Path(folder, "cache")))
        started = time.monotonic()
        model = train(options.config, training, Path(folder))
        seconds = time.monotonic() - started
        accuracy, slot_f1 = score(test, asyncio.run(predict(model, test)))

    print(f"Trained on {len(training)} queries in {seconds:.0f} s, scored on {len(test)}.")
    print(f"intent accuracy  {accuracy:.1%}  (target {MIN_ACCURACY:.0%})")
    print(f"slot F1          {slot_f1:.3f}  (target {MIN_SLOT_F1:.2f})")
    sys.exit(accuracy < MIN_ACCURACY or slot_f1 < MIN_SLOT_F1)


if __name__ == "__main__":
    main()
