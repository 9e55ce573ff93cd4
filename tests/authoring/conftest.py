from pathlib import Path

import pytest

from rasa_s2stemp.cli.main import main

PROJECT = {
    "config.yml": """\
language: en  # ours
pipeline:
- name: WhitespaceTokenizer
- name: LogisticRegressionClassifier
  # max_iter: 10

# Dialogue
policies:
- name: RulePolicy
""",
    "domain.yml": """\
version: "3.1"
intents: [greet, affirm, order, tell_news]
responses:
  utter_greet:
    - text: Hi! How is your day going?
    - text: Hello, {name}, how are you?
  utter_news:
    - text: That sounds great! What happened next?
  utter_ask_order_form_size:
    - text: Which size?
  utter_default:
    - text: Could you rephrase?
  utter_help:
    - text: "You can ask:\\n- What is on the menu?"
forms:
  order_form:
    required_slots: [size]
""",
    "data/nlu.yml": """\
nlu:
- intent: greet
  examples: |
    - hello
- intent: affirm
  examples: |
    - yes
- intent: order
  examples: |
    - a pizza please
- intent: tell_news
  examples: |
    - I saw [Anna](name) in [Rome]{"entity": "city"}
    - write to ann@example.org
""",
    "data/rules.yml": """\
rules:
- rule: greet
  steps: [{intent: greet}, {action: utter_greet}]
- rule: news
  steps: [{or: [{intent: tell_news}]}, {action: utter_news}]
- rule: order
  steps: [{intent: order}, {action: utter_news}, {action: order_form}, {active_loop: order_form}]
""",
}


@pytest.fixture
def bot(tmp_path, monkeypatch):
    """A small Rasa project without the plugin, as the current folder."""
    monkeypatch.chdir(tmp_path)
    Path("data").mkdir()
    for name, text in PROJECT.items():
        Path(name).write_bytes(text.encode())
    return tmp_path


@pytest.fixture
def snapshot(tmp_path):
    return lambda: {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}


@pytest.fixture
def s2stemp(capsys):
    """Runs a command, and returns its exit code and all that it printed."""

    def run(*args):
        code = main(list(args))
        return code, "".join(capsys.readouterr())

    return run


@pytest.fixture
def edit():
    def edit(name, old, new):
        text = Path(name).read_text(encoding="utf-8")
        assert old in text
        Path(name).write_text(text.replace(old, new), encoding="utf-8")

    return edit
