"""The benchmark tasks, and the variants of the recipe that are trained on them."""

import argparse
import logging
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from rasa_s2stemp.config import StyleConfig, parse_style
from rasa_s2stemp.corpus.files import read_corpus, read_pairs
from rasa_s2stemp.evaluation.ratings import Ratings
from rasa_s2stemp.store.style import Style
from rasa_s2stemp.training.data import TrainingData, load_data
from rasa_s2stemp.training.presets import Recipe, recipe_for
from rasa_s2stemp.training.style import train_style

HERE = Path(__file__).parent
# The example bots: the folder of each one's styles, and how the files of its held-out messages end.
BOTS = {"bot": ("bot_example/styles", ""), "zhbot": ("bot_example/zh/styles", "_zh")}
TASKS = (
    *("en-question", "en-positive", "weibo-question"),
    *(f"{bot}-{style}" for bot in BOTS for style in ("question", "positive")),
)
MOST_PAIRS = 5000


@dataclass(frozen=True)
class Variant:
    pairs: int = MOST_PAIRS
    sentences: int | None = None
    encoder: str | None = None
    recipe: Callable[[Recipe], Recipe] = lambda recipe: recipe


VARIANTS = {
    "default": Variant(),
    "no-pairs": Variant(pairs=0),
    "500-pairs": Variant(pairs=500),
    "all-pairs": Variant(pairs=sys.maxsize),
    "no-encoder": Variant(encoder="none"),
    "300-sentences": Variant(pairs=0, sentences=300),
    "seq2seq": Variant(recipe=lambda r: replace(r, architecture=replace(r.architecture, templates=False))),
    "no-made-pairs": Variant(recipe=lambda r: replace(r, corpus=replace(r.corpus, most_steps=1))),
}


@dataclass(frozen=True)
class Bench:
    """``data`` has a folder for each task but the example bots'. Trained styles are kept in ``models``."""

    data: Path
    models: Path

    @staticmethod
    def add_arguments(parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--data", type=Path, required=True, help="see docs/trained-quality.md")
        parser.add_argument("--models", type=Path, required=True, help="missing styles are trained into it")
        parser.add_argument(
            "--sheet", type=Path, help="write the replies that have no rating yet to this CSV"
        )

    def pairs(self, task: str, split: str) -> list[tuple[str, str]]:
        """The example bots' held-out messages have no responses."""
        source, style = task.split("-")
        if source in BOTS:
            messages = read_corpus(HERE / f"messages/{style}_{split}{BOTS[source][1]}.txt")
            return [(message, "") for message in messages]
        return read_pairs(self.data / task / f"{split}.tsv")

    def style(self, task: str, variant: str) -> Style:
        model = self.models / task / variant
        folder = model / task.split("-")[1]
        if not folder.exists():
            logging.basicConfig(format="%(message)s")
            logging.getLogger("rasa_s2stemp").setLevel(logging.INFO)
            config, data = self.training_data(task, variant)
            recipe = VARIANTS[variant].recipe(recipe_for(config.preset, len(data.sentences)))
            train_style(config, data, recipe).save(model)
        return Style.load(folder)

    def training_data(self, task: str, variant: str) -> tuple[StyleConfig, TrainingData]:
        (source, style), chosen = task.split("-"), VARIANTS[variant]
        corpus, pairs = self.data / task / "corpus.txt", self.data / task / "train.tsv"
        if source in BOTS:
            corpus, pairs = (HERE.parent / BOTS[source][0] / f"{style}.{kind}" for kind in ("txt", "tsv"))
        folder = self.models / task / f"{variant}.data"
        folder.mkdir(parents=True, exist_ok=True)
        lines = read_corpus(corpus)
        rows = ["message\tresponse", *map("\t".join, read_pairs(pairs)[: chosen.pairs])]
        kept = lines[:: len(lines) // chosen.sentences][: chosen.sentences] if chosen.sentences else lines
        (folder / "corpus.txt").write_text("\n".join(kept), encoding="utf-8")
        (folder / "pairs.tsv").write_text("\n".join(rows), encoding="utf-8")
        settings = {"corpus": folder / "corpus.txt", "pairs": folder / "pairs.tsv" if chosen.pairs else None}
        config = parse_style(style, settings | {"encoder": chosen.encoder})
        return config, load_data(config)


def ratings(split: str) -> Ratings:
    """The model-labelled verdicts. They name each message and reply by a hash, so they hold no text."""
    return Ratings(sorted((HERE / "ratings").glob(f"{split}*.csv")))
