"""The systems that the experiment trains on a task, and their replies to its test messages."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from rasa_s2stemp.models.prior import Prior
from rasa_s2stemp.training.run import Run
from training.paper.baseline import Baseline
from training.paper.budget import SETTINGS, Budget, Setting
from training.paper.data import Exchange, Task, Tokens
from training.paper.language_models import FeedForward, prior_log_probs, trigram_log_probs
from training.paper.s2stemp import S2STemp, Templates, learn_prior
from training.paper.workspace import Workspace, least_loss

FULL, MLE, HALF, NONE = "S2S-Temp", "S2S-Temp-MLE", "S2S-Temp-50%", "S2S-Temp-None"
REMEDIES, OWN_DURATIONS = "S2S-Temp, remedies", "S2S-Temp, own durations"
VARIANTS = (MLE, NONE, HALF, FULL, REMEDIES, OWN_DURATIONS)


@dataclass(frozen=True)
class Trainer:
    """Nothing is trained twice: a run that has finished is read back from its checkpoints."""

    task: Task
    budget: Budget
    work: Workspace
    tuning: Workspace  # shared by the tasks
    suffix: str = ""  # marks the runs of another number of pairs
    _templates: dict[str, Templates] = field(default_factory=dict)

    def with_pairs(self, pairs: list[Exchange], suffix: str = "") -> "Trainer":
        """The vocabulary and the prior stay."""
        return Trainer(replace(self.task, train=pairs), self.budget, self.work, self.tuning, suffix)

    def baseline(self, kind: type[Baseline]) -> list[str]:
        def learn(setting: Setting) -> tuple[Baseline, Run]:
            with self.work.run(f"{kind.__name__}{self.suffix}, {setting}") as run:
                network = kind(self.task, self.budget.size, setting.dropout)
                network.learn(run, self.budget.paired(setting))
            return network, run

        def answers() -> list[str]:
            return learn(self._setting(kind.__name__, lambda setting: learn(setting)[1]))[0].answers()

        return self.replies(kind.__name__, answers)

    def s2stemp(self, variant: str = FULL) -> list[str]:
        def answers() -> list[str]:
            if variant == MLE:
                return self._pretrained(FULL).answers()
            prior = variant if variant in (NONE, HALF) else FULL
            return self._tuned(prior, remedies=variant == REMEDIES).answers(variant == OWN_DURATIONS)

        return self.replies(variant, answers)

    def log_probs(self, sentences: list[list[int]]) -> dict[str, list[float]]:
        """Each language model's log probability of each sentence."""
        encode, words = self.task.vocabulary.encode, len(self.task.vocabulary)
        corpus = list(map(encode, self.task.corpus))
        with self.work.run("feed-forward") as run:
            network = FeedForward(words, self.budget.size)
            network.learn(run, self.budget.unpaired, corpus, [encode(reply) for _, reply in self.task.valid])
        return {
            "trigram": trigram_log_probs(corpus, words, sentences),
            "feed-forward": network.log_probs(sentences),
            **{
                f"prior of {name}": prior_log_probs(self._prior(name), sentences)
                for name in (FULL, HALF, NONE)
            },
        }

    def replies(self, system: str, compute: Callable[[], list[str]]) -> list[str]:
        return self.work.kept(f"replies/{system}{self.suffix}", compute)

    def _setting(self, kind: str, learn: Callable[[Setting], Run]) -> Setting:
        losses = self.tuning.kept(kind, lambda: [least_loss(learn(setting)) for setting in SETTINGS])
        return SETTINGS[losses.index(min(losses))]

    def _corpus(self, variant: str) -> list[Tokens]:
        if variant == NONE:
            return list(dict.fromkeys(reply for _, reply in self.task.train))
        return self.task.corpus[:: 2 if variant == HALF else 1]

    def _prior(self, variant: str) -> Prior:
        with self.work.run(f"prior of {variant}") as run:
            return learn_prior(run, self.task, self.budget, self._corpus(variant))

    def _likelihood(self, variant: str, setting: Setting) -> tuple[S2STemp, Run]:
        if variant not in self._templates:
            prior, corpus = self._prior(variant), self._corpus(variant)
            with self.work.run(f"templates of {variant}{self.suffix}") as run:
                self._templates[variant] = Templates.find(run, self.task, self.budget, prior, corpus)
        with self.work.run(f"{variant}{self.suffix}, {setting}") as run:
            return S2STemp.learn(run, self.task, self.budget, self._templates[variant], setting), run

    def _pretrained(self, variant: str) -> S2STemp:
        learn = partial(self._likelihood, variant)
        return learn(self._setting(FULL, lambda setting: learn(setting)[1]))[0]

    def _tuned(self, variant: str, remedies: bool = False) -> S2STemp:
        model = self._pretrained(variant)
        with self.work.run(f"tuning of {REMEDIES if remedies else variant}{self.suffix}") as run:
            return model.tuned(run, remedies)
