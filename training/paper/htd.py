"""The hard typed decoder (Wang et al., 2018): each word is an interrogative, a topic word or ordinary."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from rasa_s2stemp.text.vocabulary import CONTROL_TOKENS
from rasa_s2stemp.text.words import is_content, part_of_speech
from training.paper.baseline import Batch
from training.paper.data import Task
from training.paper.decoding import Rows
from training.paper.seq2seq import Seq2Seq

ORDINARY, INTERROGATIVE, TOPIC = range(3)
_INTERROGATIVES = frozenset(
    (
        "? what what's when when's where where's who who's whom whose which why how how's "
        "吗 呢 么 什么 啥 怎么 咋 为什么 为啥 怎么样 怎样 如何 哪 哪里 哪儿 哪个 哪些 多少 几 谁"
    ).split()
)
_TOPICS = 20
_TEMPERATURE = 0.6
_TYPE_WEIGHT = 0.8


class Topics:
    """Predicts a reply's nouns and verbs by their pointwise mutual information with the message's."""

    def __init__(self, task: Task) -> None:
        self._topical = {
            word
            for word, form in enumerate(task.vocabulary.forms)
            if form not in CONTROL_TOKENS
            and form.lower() not in _INTERROGATIVES
            and is_content(form)
            and part_of_speech(form).startswith(("NN", "VB", "n", "v"))
        }
        pairs = [[self.among(task.encode(side)) for side in pair] for pair in task.train]
        cues, topics = (Counter(word for pair in pairs for word in pair[side]) for side in (0, 1))
        together = Counter((cue, topic) for message, reply in pairs for cue in message for topic in reply)
        self._lifts: defaultdict[int, dict[int, float]] = defaultdict(dict)  # exp(PMI)
        for (cue, topic), count in together.items():
            if count > 1:  # a single meeting of two rare words would outweigh everything else
                self._lifts[cue][topic] = count * len(pairs) / (cues[cue] * topics[topic])

    def among(self, words: Sequence[int]) -> list[int]:
        return sorted(self._topical.intersection(words))

    def predict(self, message: Sequence[int]) -> list[int]:
        relevance: Counter[int] = Counter()
        for cue in self.among(message):
            relevance.update(self._lifts[cue])
        return [topic for topic, _ in relevance.most_common(_TOPICS)]


class HTD(Seq2Seq):
    """A word's probability is scaled by that of its type, which a Gumbel-softmax makes nearly 0 or 1."""

    def __init__(self, task: Task, size: int, dropout: float) -> None:
        super().__init__(task, size, dropout)
        self.typer = nn.Linear(2 * size, 3)
        self.topics = Topics(task)
        asks = torch.tensor([form.lower() in _INTERROGATIVES for form in task.vocabulary.forms])
        self._fixed_types = torch.where(asks, INTERROGATIVE, ORDINARY)

    def types(self, messages: Tensor, replies: Tensor | None = None) -> Tensor:
        """Each word's type for each message, (B, V). A known reply's nouns and verbs are topic words too."""
        types = self._fixed_types.repeat(len(messages), 1)
        for row, message in enumerate(messages.tolist()):
            own = [] if replies is None else self.topics.among(replies[row].tolist())
            types[row, self.topics.predict(message) + own] = TOPIC
        return types

    def loss(self, batch: Batch) -> Tensor:
        features, _ = self.decode(super().start(batch.messages), batch.previous)
        features, words = features[batch.real], batch.replies[batch.real]
        types = self.types(batch.messages, batch.replies)[batch.real.nonzero()[:, 0]]
        typed = functional.cross_entropy(
            self.typer(features), types[torch.arange(len(words)), words], reduction="sum"
        )
        written = functional.cross_entropy(self._logits(features, types), words, reduction="sum")
        return written + _TYPE_WEIGHT * typed

    def start(self, messages: Tensor) -> Rows:
        return Rows((*super().start(messages), self.types(messages)))

    def step(self, state: Rows, previous: Tensor) -> tuple[Tensor, Rows]:
        features, state = self.decode(state, previous[:, None])
        return self._logits(features[:, 0], state[-1]), state

    def _logits(self, features: Tensor, types: Tensor) -> Tensor:
        scores = self.typer(features).float()
        if self.training:
            scores = scores - torch.empty_like(scores).exponential_().clamp(min=1e-10).log()
        return self.output(features) + (scores / _TEMPERATURE).log_softmax(1).gather(1, types)
