"""What the ranking knows about a restatement. Its words are the user's, so the question is the lead's fit."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor

from rasa_s2stemp.reply.leads import LEADS
from rasa_s2stemp.reply.message import Message
from rasa_s2stemp.reply.restating import Restatement
from rasa_s2stemp.text.checks import mood

_MEASURES = ("bias", "length", "share", "nearness", "affinity", "mood", "other_mood", "tactless")
_TRAITS = ("own", "named", "reaction", "dated", "placed", "state", "present", "future")
_CHEERFUL_LEADS = ("enjoying", "enjoyed", "awaiting", "celebrate", "have_fun")
_SITUATIONS = ("trouble", "success", "chore", "pastime")
_NAMES = (
    *(f"restated_{name}" for name in _MEASURES + _TRAITS + _SITUATIONS),
    *(f"lead_{lead.name}" for lead in LEADS),
)


def restated_features(
    message: Message, told: Mapping[str, float], restatements: Sequence[Restatement | None]
) -> dict[str, Tensor]:
    """All 0 for a draft that is none."""
    table = torch.zeros(len(restatements), len(_NAMES))
    for row, restatement in enumerate(restatements):
        if restatement:
            table[row] = torch.tensor(_measure(message, told, restatement))
    return dict(zip(_NAMES, table.T, strict=True))


def _measure(message: Message, told: Mapping[str, float], restatement: Restatement) -> list[float]:
    clause = restatement.clause
    words = (*clause.subject, clause.word, *clause.rest)
    # A strong feeling elsewhere in the message is what a reply should take up, or it answers the question.
    others = [token for token in message.tokens if token not in words]
    return [
        *(1.0, len(restatement.tokens) / 10, len(words) / len(message.tokens)),
        *(restatement.nearness, restatement.affinity, mood(words, "en")[0], abs(mood(others, "en")[0])),
        (restatement.lead in _CHEERFUL_LEADS) * max(told["trouble"], 0),
        *(trait in restatement.traits for trait in _TRAITS),
        *(told[situation] for situation in _SITUATIONS),
        *(lead.name == restatement.lead for lead in LEADS),
    ]
