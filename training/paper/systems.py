"""Every system's replies to a task's test messages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from rasa_s2stemp.config import StyleConfig, parse_style
from rasa_s2stemp.corpus.files import read_corpus, read_pairs
from rasa_s2stemp.corpus.tables import tsv_line
from rasa_s2stemp.evaluation.scoring import Answers
from rasa_s2stemp.reply.load import load_style
from rasa_s2stemp.text.tokens import detokenize
from rasa_s2stemp.training.data import TrainingData, load_data
from rasa_s2stemp.training.style import train_and_save
from training.paper import references
from training.paper.budget import Budget
from training.paper.cvae import CVAE
from training.paper.data import MOST_PAIRS, Exchange, Task, exchanges
from training.paper.ecm import ECM
from training.paper.htd import HTD
from training.paper.ready_made import EXAMPLES, SmolLM, eliza
from training.paper.seq2seq import Seq2Seq
from training.paper.trained import FULL, VARIANTS, Trainer
from training.paper.workspace import Workspace

PLUGIN, SMOL, NEAREST = "this plugin", "SmolLM2", "nearest"
SYSTEMS = ("Seq2Seq", "CVAE", "HTD", "ECM", *VARIANTS, PLUGIN, "ELIZA", SMOL, NEAREST, "constant", "human")
# The first messages of a task: all that SmolLM2 answers, and all that get labels.
LABELLED = 100
EXTRA_PAIRS_FROM = "en-question"
# Sorting a sentence takes a pass of the reader, so the plugin learns from only the first ones.
PLUGIN_SENTENCES, PLUGIN_PAIRS = 2000, 1000


@dataclass(frozen=True)
class Systems:
    """``data`` has a folder for each task. What is trained and measured is kept in ``models``."""

    data: Path
    models: Path
    name: str
    budget: Budget

    @cached_property
    def task(self) -> Task:
        return Task.read(self.data / self.name)

    @cached_property
    def text(self) -> TrainingData:
        """All the task's sentences, with the pairs' replies."""
        return load_data(self._config("text", read_corpus(self.data / self.name / "corpus.txt"), MOST_PAIRS))

    @cached_property
    def trainer(self) -> Trainer:
        work, tuning = Workspace(self.models / self.name), Workspace(self.models / "tuning")
        return Trainer(self.task, self.budget, work, tuning)

    def answers(self, wanted: Sequence[str]) -> dict[str, Answers]:
        """Of the wanted systems that suit the task."""
        task, trainer, messages = self.task, self.trainer, [message for message, _ in self.task.test]
        systems: dict[str, Callable[[], Sequence[str | None]]] = {
            "Seq2Seq": partial(trainer.baseline, Seq2Seq),
            "CVAE": partial(trainer.baseline, CVAE),
            **{variant: partial(trainer.s2stemp, variant) for variant in VARIANTS},
            PLUGIN: lambda: trainer.work.kept(f"replies/{PLUGIN}", partial(self._plugin, messages)),
            NEAREST: lambda: trainer.replies(NEAREST, lambda: references.nearest(self.text, messages)),
            "constant": lambda: [references.commonest(self.text)] * len(messages),
            "human": lambda: [response or None for _, response in task.test],
        }
        if task.check == "question":
            systems["HTD"] = partial(trainer.baseline, HTD)
        else:  # only ECM can use pairs that aren't in the style
            extra = partial(self._pairs, EXTRA_PAIRS_FROM, MOST_PAIRS)
            systems["ECM"] = lambda: trainer.with_pairs(task.train + extra()).baseline(ECM)
        if task.language == "en":
            systems["ELIZA"] = partial(eliza, messages)
            systems[SMOL] = partial(trainer.replies, SMOL, partial(self._smollm, messages))
        return {name: list(systems[name]()) for name in SYSTEMS if name in wanted and name in systems}

    def by_pairs(self) -> dict[tuple[str, str], Answers]:
        """By system and number of pairs, for the numbers that ``answers`` lacks."""
        found: dict[tuple[str, str], Answers] = {}
        for label, count in (("500", 500), ("all", None)):
            trainer = self.trainer.with_pairs(self._pairs(self.name, count), f", {label} pairs")
            found["Seq2Seq", label] = list(trainer.baseline(Seq2Seq))
            found[FULL, label] = list(trainer.s2stemp())
        return found

    def _pairs(self, task: str, count: int | None) -> list[Exchange]:
        pairs = read_pairs(self.data / task / "train.tsv")[:count]
        return exchanges(pairs, task.split("-")[1], self.task.language)

    def _config(self, purpose: str, lines: Sequence[str], pairs: int) -> StyleConfig:
        """A style of those lines and the task's first pairs."""
        folder, rows = self.trainer.work.folder / purpose, read_pairs(self.data / self.name / "train.tsv")
        files = {"corpus": folder / "corpus.txt", "pairs": folder / "pairs.tsv"}
        folder.mkdir(parents=True, exist_ok=True)
        files["corpus"].write_text("\n".join(lines), "utf-8")
        files["pairs"].write_text("".join(map(tsv_line, [("message", "response"), *rows[:pairs]])), "utf-8")
        return parse_style(self.task.check, {**files, "preset": self.budget.preset})

    def _plugin(self, messages: list[str]) -> Answers:
        lines = [detokenize(tokens, self.task.language) for tokens in self.task.corpus[:PLUGIN_SENTENCES]]
        config, model = self._config("plugin", lines, PLUGIN_PAIRS), self.trainer.work.folder / "plugin/model"
        style = load_style(train_and_save(config, load_data(config), model, model.parent))
        return [style.reply(message).text for message in messages]

    def _smollm(self, messages: list[str]) -> list[str]:
        model = SmolLM(self.task)
        losses = self.trainer.tuning.kept(SMOL, lambda: list(map(model.loss, EXAMPLES)))
        return model.answers(messages[:LABELLED], EXAMPLES[losses.index(min(losses))])
