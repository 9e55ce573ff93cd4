"""Runs the experiment task by task, and gathers what spans the tasks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from rasa_s2stemp.evaluation.judges import Judges
from rasa_s2stemp.evaluation.ratings import Ratings, write_sheet
from rasa_s2stemp.evaluation.scoring import Answers, Scorer
from training.paper import tables
from training.paper.comparisons import Duel, Verdicts, duels, write_duels
from training.paper.data import exchanges
from training.paper.plot import PAIRS, plot
from training.paper.scores import Scores
from training.paper.systems import LABELLED, NEAREST, PLUGIN, SMOL, SYSTEMS, Systems
from training.paper.trained import FULL, HALF, MLE, NONE, OWN_DURATIONS, REMEDIES

LABELLED_TASKS = ("en-question", "en-positive")
PLOTTED_TASK = "en-question"
BY_PAIRS, PERPLEXITY = "pairs", "perplexity"
ROWS = (*SYSTEMS, BY_PAIRS, PERPLEXITY)
_PLOTTED = ("Seq2Seq", FULL, NEAREST)
_DIFFERENCES = (
    *(
        (FULL, "Seq2Seq"),
        (OWN_DURATIONS, "Seq2Seq"),
        (FULL, NONE),
        (FULL, HALF),
        (FULL, MLE),
        (REMEDIES, MLE),
    ),
    *((PLUGIN, "Seq2Seq"), (PLUGIN, NEAREST), (PLUGIN, SMOL)),
)
_judges = cache(Judges)
_DUELS = ((FULL, "Seq2Seq"), (FULL, "CVAE"), (FULL, "HTD"), (FULL, "ECM"), (PLUGIN, "Seq2Seq"))


@dataclass
class Report:
    ratings: Ratings
    verdicts: Verdicts
    rows: Sequence[str] = ROWS
    _scores: dict[str, dict[str, Scores]] = field(default_factory=dict)
    _log_probs: dict[str, tuple[int, dict[str, list[float]]]] = field(default_factory=dict)
    _duels: dict[tuple[str, str], list[Duel]] = field(default_factory=dict)
    _to_rate: list[tuple[str, str]] = field(default_factory=list)

    def task(self, systems: Systems) -> Iterator[tuple[str, str]]:
        """Train and measure whatever is missing. Yields titles and tables."""
        name, task, work = systems.name, systems.task, systems.trainer.work
        plotted = name == PLOTTED_TASK and BY_PAIRS in self.rows
        answers = systems.answers([*self.rows, *(_PLOTTED if plotted else ())])
        asked, people = map(list, zip(*task.test, strict=True))
        sentences, judges = systems.text.sentences, _judges(task.language)
        scorer = Scorer(task.check, task.language, sentences, asked, people, self.ratings, judges)
        messages = asked[:LABELLED] if name in LABELLED_TASKS else []

        def score(replies: Answers) -> Scores:
            self._to_rate += [(text, reply) for text, reply in zip(messages, replies, strict=False) if reply]
            return Scores.of(scorer, work, replies)

        self._scores[name] = scores = {system: score(replies) for system, replies in answers.items()}
        if scores:
            yield name, tables.figures(scores)
        for ours, theirs in _DUELS:
            if ours in answers and theirs in answers:
                self._duels[name, f"{ours} against {theirs}"] = duels(
                    messages, answers[ours], answers[theirs]
                )

        if plotted:
            others = {key: score(replies) for key, replies in systems.by_pairs().items()}
            yield (
                f"{name} with other numbers of pairs",
                tables.figures({", ".join(key): each for key, each in sorted(others.items())}),
            )
            usual = {(system, PAIRS[1]): scores[system] for system in ("Seq2Seq", FULL)}
            plot(work.folder / "pairs.png", usual | others, (NEAREST, scores[NEAREST]))

        if PERPLEXITY in self.rows:
            encoded = [task.encode(reply) for _, reply in exchanges(task.test, task.check, task.language)]
            log_probs = work.kept("language models", lambda: systems.trainer.log_probs(encoded))
            self._log_probs[name] = sum(map(len, encoded)), log_probs
        if records := work.records():
            yield f"{name}: runs", tables.runs(records)

    def across_tasks(self) -> Iterator[tuple[str, str]]:
        compared = {
            (f"{first} − {second}", task): (scores[first], scores[second])
            for first, second in _DIFFERENCES
            for task, scores in self._scores.items()
            if first in scores and second in scores
        }
        if compared:
            yield "Paired differences", tables.differences(compared)
        if tallies := {labels: self.verdicts.tally(fought) for labels, fought in self._duels.items()}:
            yield "Side by side", tables.contests(tallies)
        if self._log_probs:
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
        if fought:
            write_duels(path.with_stem(f"{path.stem}_comparisons"), fought)
