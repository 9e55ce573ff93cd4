"""Every system's replies to a task's test messages."""

from dataclasses import dataclass
from functools import cached_property, partial

from rasa_s2stemp.evaluation.systems import MODEL, NEAREST, Answers, with_references
from rasa_s2stemp.reply.pipeline import Pipeline
from rasa_s2stemp.reply.style import Style as Voice
from rasa_s2stemp.store.style import Style
from training.experiment.budget import Budget
from training.experiment.data import Exchange, Task, exchanges
from training.experiment.ready_made import EXAMPLES, SmolLM, eliza
from training.experiment.seq2seq import Seq2Seq
from training.experiment.trained import FULL, Trainer
from training.experiment.workspace import Workspace
from training.tasks import MOST_PAIRS, Bench

DEFAULT, SMOL = "default pipeline", "SmolLM2"
# The first messages of a task: all that SmolLM2 answers, and all that get labels.
LABELLED = 100
EXTRA_PAIRS_FROM = "en-question"


@dataclass(frozen=True)
class Systems:
    bench: Bench
    name: str
    budget: Budget

    @cached_property
    def task(self) -> Task:
        return Task.read(self.bench, self.name)

    @cached_property
    def style(self) -> Style:
        return self.bench.style(self.name, "default")

    @cached_property
    def trainer(self) -> Trainer:
        folder = self.bench.models / "experiment"
        return Trainer(self.task, self.budget, Workspace(folder / self.name), Workspace(folder / "tuning"))

    def answers(self) -> dict[str, Answers]:
        extra = self._pairs(EXTRA_PAIRS_FROM, MOST_PAIRS) if self.task.check == "positive" else []
        found: dict[str, Answers] = {name: list(each) for name, each in self.trainer.replies(extra).items()}
        own = self._pipeline("default")
        found[DEFAULT] = own[MODEL]
        if self.task.language == "en":
            messages = [message for message, _ in self.task.test]
            found["ELIZA"] = list(eliza(messages))
            found[SMOL] = list(self.trainer.work.kept(f"replies/{SMOL}", partial(self._smollm, messages)))
        return found | {name: own[name] for name in (NEAREST, "constant", "human")}

    def by_pairs(self) -> dict[tuple[str, str], Answers]:
        """By system and number of pairs, for the numbers that ``answers`` lacks."""
        found = {(DEFAULT, "0"): self._pipeline("no-pairs")[MODEL]}
        for label, count in (("500", 500), ("all", None)):
            found[DEFAULT, label] = self._pipeline(f"{label}-pairs")[MODEL]
            trainer = self.trainer.with_pairs(self._pairs(self.name, count), f", {label} pairs")
            found["Seq2Seq", label] = list(trainer.baseline(Seq2Seq))
            found[FULL, label] = list(trainer.s2stemp())
        return found

    def _pairs(self, task: str, count: int | None) -> list[Exchange]:
        return exchanges(self.bench.pairs(task, "train")[:count], task.split("-")[1], self.task.language)

    def _pipeline(self, variant: str) -> dict[str, Answers]:
        def compute() -> dict[str, Answers]:
            style = self.style if variant == "default" else self.bench.style(self.name, variant)
            voice = Voice.of(style.manifest, Pipeline(style))
            return with_references(style, self.task.test, [voice.reply(text) for text, _ in self.task.test])

        return self.trainer.work.kept(f"replies/pipeline, {variant}", compute)

    def _smollm(self, messages: list[str]) -> list[str]:
        model = SmolLM(self.task)
        losses = self.trainer.tuning.kept(SMOL, lambda: list(map(model.loss, EXAMPLES)))
        return model.answers(messages[:LABELLED], EXAMPLES[losses.index(min(losses))])
