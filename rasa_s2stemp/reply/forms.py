"""Which forms of reply suit a message: "How did the ___ go?" or "How is the ___ going?".

Sentence vectors are mostly about topic. With the nouns left out, a ridge regression on the pairs learns
the rest: tense, person, and the kind of question or remark.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor

from rasa_s2stemp.reply.drafts import Draft
from rasa_s2stemp.store.style import Style
from rasa_s2stemp.text.shapes import Noun
from rasa_s2stemp.text.tokens import fold

_MOST_PARTS = 600
_FEWEST_USES = 4
_RIDGE = 5.0
_SMOOTHING = 0.3


class Forms:
    def __init__(self, style: Style, nouns: Sequence[Sequence[Noun]]) -> None:
        replies = [_parts(style.sentences[index], nouns[index]) for index in style.meaning.replies.tolist()]
        counts = Counter(part for parts in replies for part in parts)
        common = (part for part, count in counts.most_common(_MOST_PARTS) if count >= _FEWEST_USES)
        self._columns = {part: column for column, part in enumerate(common)}
        targets, messages = self._indicators(replies), style.meaning.messages
        self._usual, self._centre = targets.mean(0), messages.mean(0)
        messages = messages - self._centre
        gram = messages.T @ messages + _RIDGE * torch.eye(messages.shape[1])
        self._weights = torch.linalg.solve(gram, messages.T @ (targets - self._usual))

    def measure(self, message: Tensor, drafts: Sequence[Draft]) -> dict[str, Tensor]:
        """How much likelier than usual the message makes each reply's parts. All 0 with no pairs."""
        present = self._indicators([_parts(draft.tokens, draft.nouns) for draft in drafts])
        change = (message - self._centre) @ self._weights
        ratios = (((1 + change / self._usual).clamp(min=0) + _SMOOTHING) / (1 + _SMOOTHING)).log()
        count = present.sum(1).clamp(min=1)
        return {
            "form_fit": present @ (change / self._usual.sqrt()) / count.sqrt(),
            "form_ratio": present @ ratios / count,
        }

    def _indicators(self, rows: Sequence[Sequence[object]]) -> Tensor:
        cells = [
            (n, self._columns[part]) for n, row in enumerate(rows) for part in row if part in self._columns
        ]
        table = torch.zeros(len(rows), len(self._columns))
        return table.index_put_(tuple(torch.tensor(cells, dtype=torch.long).view(-1, 2).T), torch.tensor(1.0))


def _parts(tokens: Sequence[str], nouns: Sequence[Noun]) -> list[object]:
    """The words and pairs of words, with each noun blanked."""
    words = blanked(tokens, nouns)
    return list(dict.fromkeys([*words, *pairwise(["", *words])]))


def blanked(tokens: Sequence[str], nouns: Sequence[Noun]) -> tuple[str, ...]:
    words = list(fold(tokens))
    for start, end, _ in reversed(nouns):
        words[start:end] = ["___"]
    return tuple(words)
