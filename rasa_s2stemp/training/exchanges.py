"""The paper's task for the generator: from a user's message to its reply."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from rasa_s2stemp.models.templates import Template
from rasa_s2stemp.text.words import is_content
from rasa_s2stemp.training.data import TrainingData
from rasa_s2stemp.training.examples import Example


@dataclass(frozen=True)
class Exchanges:
    data: TrainingData
    templates: Sequence[Template]

    def of_pair(self, pair: int, _: Random) -> Example:
        message, reply = self.data.pairs[pair]
        return Example(message, self.data.sentences[reply], self.templates[reply])

    def reply_length(self, pair: int) -> int:
        return len(self.data.sentences[self.data.pairs[pair].reply])

    def of_sentence(self, sentence: int, random: Random) -> Example:
        """With too few pairs, some of a sentence's keywords stand in for its message."""
        reply = self.data.sentences[sentence]
        keywords = [token for token in reply if is_content(token) and random.random() < 0.5]
        return Example(keywords or reply[-1:], reply, self.templates[sentence])
