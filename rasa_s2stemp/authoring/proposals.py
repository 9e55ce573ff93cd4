"""Which of a project's responses to style, and how, judged by what the styles say to its NLU examples."""

import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from rasa_s2stemp.authoring.project import Project, get
from rasa_s2stemp.reply.responder import Responder

_SAMPLE = 20
_LEAST_SHARE = 0.25  # of an intent's examples. Even requests get a stray answer now and then.
# In a response's text, a sign that it does the style's work already.
_DONE = {"question": "[?？]", "positive": "congrat|glad|well done|恭喜", "sympathy": "sorry|apolog|抱歉|遗憾"}


class Proposal(NamedTuple):
    style: str
    intent: str
    tried: int
    replies: dict[str, str]  # by message

    @property
    def worth(self) -> float:
        """A question changes the course of a dialogue, so it must answer twice as often as a remark."""
        return len(self.replies) / self.tried / (2 if self.style == "question" else 1)


def propose(project: Project, styles: Sequence[str], language: str) -> Iterator[tuple[str, list[Proposal]]]:
    """Responses that come first in a turn, each with its best question, or the best of each remark."""
    responder = Responder.load("builtin" if language == "en" else f"builtin:{language}")
    turns = [turn.actions for turn in project.turns if turn.intents and not turn.form]
    first = {next(filter(project.responses.get, actions), "") for actions in turns}
    for name, intents in project.intents_before().items():
        text = " ".join(variation.get("text") or "" for variation in project.responses[name]).strip()
        decided = any(get(each, "metadata", "s2stemp") is not None for each in project.responses[name])
        if not text or decided or project.role_of(name) or not (name in first or "/" in name):
            continue
        wanted = [style for style in styles if not re.search(_DONE[style], text.lower())]
        if any(name in turn.actions[:-1] for turn in project.turns):  # The user couldn't answer a question.
            wanted = [style for style in wanted if style != "question"]
        proposals = []
        for intent in intents:
            messages = Random(0).sample(examples := project.examples[intent], min(len(examples), _SAMPLE))
            for style in map(responder.style, wanted):
                replies = {each: said for each in messages if (said := style.reply(each, beside=text).text)}
                if replies and len(replies) >= _LEAST_SHARE * len(messages):
                    proposals.append(Proposal(style.name, intent, len(messages), replies))
        if best := {
            proposal.style: proposal for proposal in sorted(proposals, key=lambda proposal: proposal.worth)
        }:
            asks = max(best.values(), key=lambda proposal: proposal.worth).style == "question"
            yield name, [best[style] for style in sorted(best) if (style == "question") == asks]
