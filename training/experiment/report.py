"""Runs the experiment task by task, and gathers what spans the tasks."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from rasa_s2stemp.evaluation import judges
from rasa_s2stemp.evaluation.ratings import Ratings, write_sheet
from rasa_s2stemp.evaluation.scoring import Scorer
from rasa_s2stemp.evaluation.systems import NEAREST, Answers
from training.experiment import tables
from training.experiment.comparisons import Duel, Verdicts, duels, write_duels
from training.experiment.data import exchanges
from training.experiment.plot import PAIRS, plot
from training.experiment.scores import Scores
from training.experiment.systems import DEFAULT, LABELLED, SMOL, Systems
from training.experiment.trained import FULL, HALF, MLE, NONE, OWN_DURATIONS, REMEDIES

LABELLED_TASKS = ("en-question", "en-positive")
PLOTTED_TASK = "en-question"
_DIFFERENCES = (
    *(
        (FULL, "Seq2Seq"),
        (OWN_DURATIONS, "Seq2Seq"),
        (FULL, NONE),
        (FULL, HALF),
        (FULL, MLE),
        (REMEDIES, MLE),
    ),
    *((DEFAULT, "Seq2Seq"), (DEFAULT, NEAREST), (DEFAULT, SMOL)),
)
_DUELS = ((FULL, "Seq2Seq"), (FULL, "CVAE"), (FULL, "HTD"), (FULL, "ECM"), (DEFAULT, "Seq2Seq"))


@dataclass
class Report:
    ratings: Ratings
    verdicts: Verdicts
    _scores: dict[str, dict[str, Scores]] = field(default_factory=dict)
    _log_probs: dict[str, tuple[int, dict[str, list[float]]]] = field(default_factory=dict)
    _duels: dict[tuple[str, str], list[Duel]] = field(default_factory=dict)
    _to_rate: list[tuple[str, str]] = field(default_factory=list)

    def task(self, systems: Systems) -> Iterator[tuple[str, str]]:
        """Train and measure whatever is missing. Yields titles and tables."""
        name, task, work = systems.name, systems.task, systems.trainer.work
        answers = systems.answers()
        scorer = Scorer(systems.style, task.test, _judges(task.language), self.ratings)
        messages = [message for message, _ in task.test[:LABELLED]] if name in LABELLED_TASKS else []

        def score(replies: Answers) -> Scores:
            self._to_rate += [(text, reply) for text, reply in zip(messages, replies, strict=False) if reply]
            return Scores.of(scorer, work, replies)

        self._scores[name] = scores = {system: score(replies) for system, replies in answers.items()}
        yield name, tables.figures(scores)
        for ours, theirs in _DUELS:
            if theirs in answers:
                self._duels[name, f"{ours} against {theirs}"] = duels(
                    messages, answers[ours], answers[theirs]
                )

        if name == PLOTTED_TASK:
            others = {key: score(replies) for key, replies in systems.by_pairs().items()}
            yield (
                f"{name} with other numbers of pairs",
                tables.figures({", ".join(key): each for key, each in sorted(others.items())}),
            )
            usual = {(system, PAIRS[2]): scores[system] for system in (DEFAULT, "Seq2Seq", FULL)}
            plot(work.folder / "pairs.png", usual | others, (NEAREST, scores[NEAREST]))

        sentences = [task.encode(reply) for _, reply in exchanges(task.test, task.check, task.language)]
        log_probs = work.kept("language models", lambda: systems.trainer.log_probs(sentences))
        self._log_probs[name] = sum(map(len, sentences)), log_probs
        yield f"{name}: runs", tables.runs(work.records())

    def across_tasks(self) -> Iterator[tuple[str, str]]:
        compared = {
            (f"{first} − {second}", task): (scores[first], scores[second])
            for first, second in _DIFFERENCES
            for task, scores in self._scores.items()
            if second in scores
        }
        yield "Paired differences", tables.differences(compared)
        tallies = {labels: self.verdicts.tally(fought) for labels, fought in self._duels.items()}
        yield "Side by side", tables.contests(tallies)
        yield "Perplexity", tables.perplexities(self._log_probs)

    def unlabelled(self) -> tuple[list[tuple[str, str]], list[Duel]]:
        replies = [
            item for item in dict.fromkeys(self._to_rate) if self.ratings.verdict("sensible", *item) is None
        ]
        return replies, [
            duel for each in self._duels.values() for duel in each if not self.verdicts.outcomes(duel)
        ]

    def write_sheets(self, path: Path) -> None:
        replies, fought = self.unlabelled()
        write_sheet(path, replies)
        write_duels(path.with_stem(f"{path.stem}_comparisons"), fought)


@cache
def _judges(language: str) -> judges.Judges:
    return judges.Judges(judges.ENCODERS[language])
