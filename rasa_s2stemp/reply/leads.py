"""Leads: the openings after which a clause of the message can stand, and the clauses that suit each.

A style uses a lead only in the wordings that open its own sentences.
"""

import re
from functools import partial
from typing import NamedTuple

from rasa_s2stemp.text import grammar as g


class Lead(NamedTuple):
    name: str
    wording: re.Pattern[str]  # over a sentence's lower-case tokens, joined by spaces
    form: g.Form
    needs: tuple[str, ...]  # traits: "a|b" is either, and "-a" is not
    asks: bool

    def suits(self, traits: frozenset[str]) -> bool:
        return all(
            need[1:] not in traits if need[0] == "-" else traits.intersection(need.split("|"))
            for need in self.needs
        )


_NEVER = ("-thinking", "-harming")


def _lead(name: str, wording: str, form: g.Form, needs: str, asks: bool = True) -> Lead:
    return Lead(name, re.compile(rf"(?:{wording})(?= \w)"), form, (*needs.split(), *_NEVER), asks)


_remark = partial(_lead, asks=False)

_ASKING = "(?= (?:do|does|did|is|are|was|were|will|have|has) )"
_STATING = "(?: that)?(?= (?:you|it|the|they|he|she|we))"
_WHY, _WHEN, _WHERE = (f"{word}{_ASKING}" for word in ("why", "when", "where"))
_LIKES, _LIKED = (f"what {do} you (?:like|love|enjoy)(?: most| best)? about" for do in ("do", "did"))
_MORE = "(?:can|could) you tell me (?:more )?about|what else do you know about"
_GLAD = f"(?:i'm|i am) (?:so |really |very )?(?:glad|happy|pleased)(?: to hear)?{_STATING}"
_GREAT = (
    "(?:it's|that's|it is|that is) (?:so |really |pretty )?(?:great|cool|awesome|nice|wonderful|lovely|good)"
    f"(?: to hear|(?= that)){_STATING}"
)
_GOOD_TIME = "have (?:fun|a (?:great|lovely|good|wonderful) time)|(?:i hope you )?enjoy"
_WHY_THINK = "why do you (?:think|say)|what makes you (?:think|say)"
_MOTIVE = "what made you(?: (?:decide|want) to)?|what inspired you to"
_FEELING = "how (?:do you feel|are you feeling) about"
_VERDICT = "what did you think (?:of|about)|how did you like"
_WELL_DONE = "(?:congratulations|congrats|well done) (?:on|for)"
_CELEBRATE = "how (?:will you|are you going to|did you) celebrate"
_OCCASION = "event past|future|perfect choosing|mishap|future -praise"
_FACT = "-believed -modal"
_DOING = f"own event -negated {_FACT}"
_NEWS = f"personal -negated -lacking -reaction {_FACT}"

LEADS = (
    # "Why did you get the job?" insults, so only a choice, or what goes on, is asked for its reason.
    _lead("why", _WHY, g.inverted, f"event choosing -praise -explained -negated {_FACT}"),
    _lead("why_so", _WHY, g.inverted, f"-own event -choosing -past -praise -explained -negated {_FACT}"),
    _lead("why_not", _WHY, g.inverted, f"negated -explained {_FACT}"),
    _lead("why_like", _WHY, g.inverted, f"own liking -negated -explained {_FACT}"),
    _lead("why_best", _WHY, g.inverted, "-own personal copula rated -negated -explained"),
    _lead("why_think", _WHY_THINK, g.statement, "rated|believed -reaction -personal -explained"),
    _lead("when", _WHEN, g.simple, f"personal {_OCCASION} -dated -negated {_FACT}"),
    _lead("how", "how(?= did )", g.simple, f"{_DOING} mishap past|perfect -placed -explained"),
    _lead("managed", "how did you manage to", g.infinitive, f"{_DOING} achieved past|perfect"),
    _lead("celebrate", _CELEBRATE, g.gerund, f"{_DOING} achieved past|perfect"),
    _lead("habit", "have you always", g.participle, f"{_DOING} chosen present"),
    _lead("where", _WHERE, g.simple, f"{_DOING} witnessing -present -placed"),
    _lead("how_long", "how long(?= ha)", g.lasting, f"ongoing -momentary -praise -dated -negated {_FACT}"),
    _lead("since_when", "how long(?= ha)", g.lasting, f"own liking present -dated -negated {_FACT}"),
    _lead("always", "have you always", g.participle, f"own liking present -dated -negated {_FACT}"),
    _lead("motive", _MOTIVE, g.infinitive, f"{_DOING} choosing -present -praise -explained"),
    _lead("enjoyed", "did you enjoy", g.gerund, f"{_DOING} pastime past|perfect -praise"),
    _lead("enjoying", "are you enjoying", g.gerund, f"{_DOING} chosen ongoing -momentary"),
    _lead("awaiting", "are you (?:looking forward to|excited about)", g.gerund, f"{_DOING} future"),
    _lead("felt", "what was it like|how did it feel", g.gerund, f"{_DOING} past pastime|achieved -praise"),
    _lead("feeling", _FEELING, g.gerund, f"{_DOING} chosen ongoing -witnessing"),
    _lead("facing", _FEELING, g.gerund, f"{_DOING} chosen future -witnessing"),
    _lead("likes", _LIKES, g.topic, "own liking present|perfect -negated"),
    _lead("liked", _LIKED, g.topic, "own liking past -negated"),
    _lead("praises", _LIKES, g.topic, "-own -reaction state praise present"),
    _lead("praised", _LIKED, g.topic, "-own state praise past"),
    _lead("verdict", _VERDICT, g.topic, "own witnessing past|perfect -negated -rated -believed"),
    _lead("makes", "what makes", g.quality, "-own -reaction copula rated present -negated"),
    _lead("made", "what made", g.quality, "-own copula rated past -negated"),
    _lead("name_likes", _LIKES, g.name, "own -liking -negated"),
    _lead("name_more", _MORE, g.name, "-negated"),
    # Gladness is for the writer's own affairs: the bot takes no side on other claims.
    _remark("glad", _GLAD, g.statement, _NEWS),
    _remark("great", _GREAT, g.statement, _NEWS),
    _remark("glad_think", _GLAD, g.belief, "-personal -modal state praise"),
    _remark("congratulations", _WELL_DONE, g.gerund, f"{_DOING} achieved past|perfect"),
    _remark("have_fun", _GOOD_TIME, g.gerund, f"{_DOING} future|ongoing"),
)
