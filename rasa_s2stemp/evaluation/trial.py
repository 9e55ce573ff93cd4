"""Trying a style on messages and cases."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from tqdm import tqdm

from rasa_s2stemp.evaluation.gate import Cases, Shares, judge
from rasa_s2stemp.evaluation.judges import Judges
from rasa_s2stemp.evaluation.ratings import QUESTIONS, Ratings
from rasa_s2stemp.evaluation.scoring import Scorer
from rasa_s2stemp.reply.overrides import Overrides
from rasa_s2stemp.reply.result import Reply, as_json
from rasa_s2stemp.reply.style import Style


class Trial:
    """``answers`` has each system's replies to the messages, which are the cases' if none are given."""

    def __init__(self, style: Style, messages: Sequence[str], cases: Cases, overrides: Overrides) -> None:
        self._style, self._cases, self._overrides = style, cases, overrides
        self.messages, self._replies = messages or list(cases), self._ask(style, [*messages, *cases])
        self.answers = {"model": [self._replies[message].text for message in self.messages]}

    def compare(self, other: Style) -> None:
        replies = self._ask(other, self.messages)
        self.answers["other model"] = [replies[message].text for message in self.messages]

    def results(self, ratings: Ratings, judges: Judges | None, limits: Shares) -> dict[str, Any]:
        """As the JSON report has them."""
        style, messages, own = self._style, self.messages, self.answers["model"]
        people = self.answers.get("human", [])
        scorer = Scorer(style.check, style.language, style.sentences, messages, people, ratings, judges)
        rows = zip(messages, self.answers.get("other model", own), own, strict=True)
        changes = [{"message": message, "before": a, "after": b} for message, a, b in rows if a != b]
        shares = {"answered": sum(map(bool, own)) / len(own), "changed": len(changes) / len(own)}
        criteria = judge(self._replies, self._cases, ratings, shares, limits)
        return {
            "style": style.name,
            "ready": criteria[0].met,
            "criteria": [criterion._asdict() for criterion in criteria],
            "messages": len(messages),
            "systems": {name: scorer.score(each) for name, each in self.answers.items()},
            "declined": Counter(filter(None, (self._replies[message].reason for message in messages))),
            "kappa": {question: ratings.kappa(question) for question in QUESTIONS if ratings.sheets},
            "changes": changes,
            "training": style.metrics,
            "replies": [{"message": message, **as_json(self._replies[message])} for message in messages],
        }

    def _ask(self, style: Style, messages: Sequence[str]) -> dict[str, Reply]:
        progress = tqdm(dict.fromkeys(messages), "replying", leave=False, disable=None)
        return {message: style.reply(message, overrides=self._overrides) for message in progress}
