"""What ``s2stemp init`` puts in a project: starter styles, and an example of their use."""

from collections.abc import Sequence
from importlib import resources

STYLE_NAMES = ("question", "positive")
INTENT = "s2stemp_share_news"

# What Rasa 3.6 trains when `pipeline` has no value.
DEFAULT_PIPELINE = """\
# Rasa's default pipeline, which it uses by itself only while none is given.
- name: WhitespaceTokenizer
- name: RegexFeaturizer
- name: LexicalSyntacticFeaturizer
- name: CountVectorsFeaturizer
- name: CountVectorsFeaturizer
  analyzer: char_wb
  min_ngram: 1
  max_ngram: 4
- name: DIETClassifier
  epochs: 100
  constrain_similarities: true
- name: EntitySynonymMapper
- name: ResponseSelector
  epochs: 100
  constrain_similarities: true
- name: FallbackClassifier
  threshold: 0.3
  ambiguity_threshold: 0.1
"""

NLG = """\
type: rasa_s2stemp.S2STempNLG
model: models
"""

README = """\
# Styles

`NAME.txt` has the sentences of a style, one a line. `NAME.tsv` has pairs of a user's message and a
response in that style. config.yml says which files each style is trained on.

The starter sentences and pairs are model-written and general. Add some about your own subject: good
replies need a thousand or more sentences a style. Run `s2stemp check`, then `rasa train`.
"""

_TEXTS = {
    "en": ("Tell me more.", "Thanks for telling me.", "I see."),
    "zh": ("再跟我说说吧。", "谢谢你告诉我。", "我知道了。"),
}


def corpus(style: str, language: str) -> str:
    return "".join(_lines(f"{style}_{language}"))


def pairs(style: str, language: str) -> str | None:
    return "".join(["message\tresponse\n", *_lines(f"{style}_pairs_en")]) if language == "en" else None


def responses(language: str) -> str:
    ask, thank, note = _TEXTS[language]
    return f"""\
utter_s2stemp_follow_up:
  - text: "{ask}"
    metadata: {{s2stemp: {{style: question, mode: replace}}}}
utter_s2stemp_thanks:
  - text: "{thank}"
    metadata: {{s2stemp: {{style: positive, mode: prepend}}}}
utter_s2stemp_noted:
  - text: "{note}"
"""


def training_data(language: str, other_answers: Sequence[str]) -> str:
    """The rules mention only the example's own intent or follow its own response, so they contradict none."""
    examples = "".join(f"      - {line}" for line in _lines(f"news_{language}"))
    answers = "".join(f"          - intent: {intent}\n" for intent in other_answers)
    step = f"      - or:\n{answers}" if len(other_answers) > 1 else answers[4:]
    return f"""\
# An example from `s2stemp init`, with model-written NLU examples. Change it as you like.
version: "3.1"

nlu:
  - intent: {INTENT}
    examples: |
{examples}
rules:
  - rule: ask a follow-up question about the user's news
    steps:
      - intent: {INTENT}
      - action: utter_s2stemp_follow_up

  - rule: make a positive remark on the answer, rather than ask again
    steps:
      - action: utter_s2stemp_follow_up
      - intent: {INTENT}
      - action: utter_s2stemp_thanks

  - rule: accept an answer that is short or not understood
    steps:
      - action: utter_s2stemp_follow_up
{step}      - action: utter_s2stemp_noted
"""


def _lines(name: str) -> list[str]:
    text = (resources.files(__package__) / "data" / f"{name}.txt").read_text(encoding="utf-8")
    return [line + "\n" for line in text.splitlines() if not line.startswith("#")]
