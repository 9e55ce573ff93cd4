import errno
import io
from importlib.util import find_spec
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from rasa_s2stemp.authoring.changes import apply
from rasa_s2stemp.authoring.init import Setup
from rasa_s2stemp.errors import DataError, EncoderError

pytestmark = pytest.mark.usefixtures("bot")


def load(name):
    return YAML(typ="safe").load(Path(name).read_text(encoding="utf-8"))


class Terminal(io.StringIO):
    def isatty(self):
        return True


TOLD = {
    "broken": ["my laptop won't turn on", "I lost my keys", "I missed my train"],
    "happy": ["I passed my exam", "I got the job", "we won the match"],
    "chat": ["I sing in a choir", "my son plays football on Saturdays", "I work in a library"],
    "ask": ["what is my balance?", "show my bookings", "reset my password"],
    "out_of_scope": ["my fridge is broken", "my tv isn't working"],
}


def add_response(edit, variations, intent, *more_actions, name="utter_it"):
    examples = "".join(f"    - {example}\n" for example in TOLD[intent])
    steps = "".join(f", {{action: {action}}}" for action in (name, *more_actions))
    nlu, rule = f"- intent: {intent}\n  examples: |\n{examples}", f"[{{intent: {intent}}}{steps}]"
    Path(f"data/{intent}.yml").write_text(f"nlu:\n{nlu}rules:\n- rule: {intent}\n  steps: {rule}\n")
    edit(
        "domain.yml", "responses:\n", f"responses:\n  {name}:\n" + "".join(f"    - {v}\n" for v in variations)
    )


@pytest.mark.parametrize(
    ("intent", "text", "then", "style", "mode"),
    [
        ("broken", "Here is what to do.", [], "sympathy", "prepend"),
        ("happy", "I have noted it.", [], "positive", "prepend"),
        ("chat", "I have noted it.", [], "question", "append"),
        ("broken", "Sorry about that.", [], "question", "append"),
        ("broken", "Here is what to do.", ["order_form"], "sympathy", "prepend"),
    ],
)
def test_a_response_to_what_users_tell_starts_in_shadow(s2stemp, edit, intent, text, then, style, mode):
    add_response(edit, [f"text: {text}  # ours", "image: a.png", f"text: {text}"], intent, *then)
    out = s2stemp("init", "--yes")[1]
    metadata = {"s2stemp": {"style": style, "mode": mode, "shadow": True}}
    variations = load("domain.yml")["responses"]["utter_it"]
    assert [variation.get("metadata") for variation in variations] == [metadata, None, metadata]
    assert f"utter_it: {style} answers" in out and f"of 3 examples of {intent}" in out


@pytest.mark.parametrize(
    ("intent", "variation", "then", "name"),
    [
        ("ask", "text: Here it is.", [], "utter_it"),
        ("chat", "text: Noted.", ["order_form"], "utter_it"),
        ("chat", "text: Anything else?", [], "utter_it"),
        ("broken", "{text: Pick one., buttons: [{title: A, payload: /a}]}", [], "utter_it"),
        ("broken", "text: Name a day.", [], "utter_ask_order_form_day"),
        ("broken", "text: Please rephrase.", [], "utter_ask_rephrase"),
        ("out_of_scope", "text: I can't help.", [], "utter_it"),
        ("broken", "{text: Noted., metadata: {s2stemp: false}}", [], "utter_it"),
    ],
)
def test_other_responses_are_left_alone(s2stemp, edit, intent, variation, then, name):
    add_response(edit, [variation], intent, *then, name=name)
    before = load("domain.yml")["responses"][name]
    assert "No response is proposed" in s2stemp("init", "--yes")[1]
    assert load("domain.yml")["responses"][name] == before


def test_by_default_only_lines_about_the_plugin_are_added(s2stemp, snapshot, edit):
    add_response(edit, ["text: Noted."], "broken")
    before = snapshot()
    s2stemp("init", "--yes")
    after = snapshot()
    assert {file.name for file in after if after[file] != before.get(file)} == {
        "config.yml",
        "domain.yml",
        "endpoints.yml",
    }
    domain = Path("domain.yml").resolve()
    kept = [
        line for line in after[domain].splitlines() if b"metadata:" not in line and b"s2stemp:" not in line
    ]
    assert kept == before[domain].splitlines()
    assert s2stemp("init", "--yes") == (0, "There is nothing to change.\n")
    assert s2stemp("check")[1].endswith("Errors: 0. Warnings: 0.\n")


def test_a_response_that_shares_its_variations_is_left_to_the_author(s2stemp, edit):
    add_response(edit, ["&both {text: Noted.}"], "broken")
    edit("domain.yml", "text: Could you rephrase?", "*both")
    code, out = s2stemp("init", "--yes")
    assert code == 0 and "add this yourself.\nUnder responses > utter_it > 0 > metadata:" in out
    assert "metadata" not in load("domain.yml")["responses"]["utter_default"][0]


def test_without_the_reader_the_rest_is_still_set_up(s2stemp, monkeypatch):
    def fail(*_):
        raise EncoderError("No network.")

    monkeypatch.setattr("rasa_s2stemp.reply.responder.Responder.load", fail)
    code, out = s2stemp("init", "--yes")
    assert code == 0 and "run this again later. No network." in out and Path("endpoints.yml").exists()


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_example_passes_check_and_is_added_once(s2stemp, edit, language):
    edit("config.yml", "language: en", f"language: {language}")
    assert s2stemp("init", "--yes", "--example")[0] == 0
    assert load("config.yml")["pipeline"][-1].get("language", "en") == language
    assert load("endpoints.yml")["nlg"]["type"] == "rasa_s2stemp.S2STempNLG"
    assert s2stemp("check")[1].endswith("Errors: 0. Warnings: 0.\n")
    assert s2stemp("init", "--yes", "--example") == (0, "There is nothing to change.\n")


def test_comments_line_endings_links_and_permissions_are_kept(s2stemp):
    original = ("\ufeff# café\n" + Path("config.yml").read_text()).replace("\n", "\r\n").encode()
    Path("real.yml").write_bytes(original)
    Path("real.yml").chmod(0o640)
    Path("config.yml").unlink()
    Path("config.yml").symlink_to("real.yml")
    s2stemp("init", "--yes")
    head, tail = original.split(b"\r\n# Dialogue")
    edited = Path("real.yml").read_bytes()
    assert edited.startswith(head + b"- name: rasa_s2stemp.") and edited.endswith(tail)
    assert edited.count(b"\n") == edited.count(b"\r\n")
    assert Path("config.yml").is_symlink() and Path("real.yml").stat().st_mode & 0o777 == 0o640


@pytest.mark.skipif(find_spec("rasa") is None, reason="needs Rasa")
@pytest.mark.parametrize("pipeline", ["", "pipeline:\n# - name: Old\n", "pipeline: null\n"])
def test_a_pipeline_left_to_rasa_keeps_its_default(s2stemp, pipeline):
    default = Path(find_spec("rasa").origin).parent / "engine/recipes/config_files/default_config.yml"
    Path("config.yml").write_text(f"language: en\n{pipeline}policies:\n")
    s2stemp("init", "--yes")
    assert load("config.yml")["pipeline"][:-1] == load(default)["pipeline"]
    assert load("config.yml")["policies"] is None


def test_the_rules_take_answers_but_not_new_requests(s2stemp):
    s2stemp("init", "--yes", "--example")
    asked, answer, reply = load("data/s2stemp.yml")["rules"][2]["steps"]
    assert answer == {"or": [{"intent": "nlu_fallback"}, {"intent": "affirm"}]}
    assert {asked["action"], reply["action"]} < load("domain.yml")["responses"].keys()


@pytest.mark.filterwarnings("ignore")
def test_rasa_reads_the_examples_rules_in_a_bot_with_no_short_answers(s2stemp, edit):
    reader = pytest.importorskip("rasa.shared.core.training_data.story_reader.yaml_story_reader")
    edit("domain.yml", "affirm, ", "")
    s2stemp("init", "--yes", "--example")
    assert len({step.block_name for step in reader.YAMLStoryReader().read_from_file("data/s2stemp.yml")}) == 3


def test_a_domain_folder_gets_a_file_of_its_own(s2stemp):
    Path("domain").mkdir()
    original = Path("domain.yml").rename("domain/main.yml").read_bytes()
    s2stemp("init", "--yes", "--example")
    assert load("domain/s2stemp_domain.yml")["intents"] == ["s2stemp_share_news"]
    assert Path("domain/main.yml").read_bytes() == original


def test_another_generator_is_left_as_it_is(s2stemp, snapshot, edit):
    add_response(edit, ["text: Noted."], "broken")
    Path("endpoints.yml").write_text("nlg:\n  url: http://localhost:9/mine\n  token: ${UNSET}\n")
    before = snapshot()
    assert "an 'nlg' that isn't ours" in s2stemp("init", "--yes", "--example")[1]
    assert {file.name for file, _ in snapshot().items() - before.items()} == {"config.yml"}


@pytest.mark.parametrize(
    ("flags", "stdin", "code", "message"),
    [
        (["--dry-run"], io.StringIO(), 0, "dry run"),
        ([], io.StringIO("y\n"), 2, "no terminal"),
        ([], Terminal("\n"), 1, "Nothing was changed"),
        ([], Terminal(""), 1, "Nothing was changed"),
    ],
)
def test_nothing_is_written_without_a_yes(s2stemp, snapshot, monkeypatch, flags, stdin, code, message):
    monkeypatch.setattr("sys.stdin", stdin)
    before = snapshot()
    result, out = s2stemp("init", *flags)
    assert (result, snapshot()) == (code, before)
    assert message in out and "+++ config.yml" in out


def test_a_yes_on_the_terminal_writes(s2stemp, monkeypatch):
    monkeypatch.setattr("sys.stdin", Terminal("y\n"))
    assert s2stemp("init")[0] == 0
    assert Path("endpoints.yml").exists()


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("config.yml", b"language: de\n", "language en or zh"),
        ("config.yml", b"language: en\n# caf\xe9\n", "config.yml, line 2: not UTF-8"),
        ("domain.yml", b"intents:\n- a\n b: [\n", "domain.yml, line 3: not valid YAML"),
        ("endpoints.yml", b"- a\n", "must hold keys and values"),
        ("config.yml", b"policies: [{name: TEDPolicy}]\n", "needs RulePolicy"),
    ],
)
def test_a_project_that_cannot_be_edited_is_left_as_it_was(s2stemp, snapshot, name, data, message):
    Path(name).write_bytes(data)
    before = snapshot()
    code, out = s2stemp("init", "--yes", "--example")
    assert (code, snapshot()) == (2, before)
    assert message in out


def test_a_full_disk_changes_no_file(snapshot, monkeypatch):
    plan, before, write = Setup(example=True), snapshot(), Path.write_bytes

    def fail_on_the_domain(path, data):
        write(path, data[:10] if "domain" in path.name else data)
        if "domain" in path.name:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fail_on_the_domain)
    with pytest.raises(DataError, match="No space left"):
        apply(plan.changes.values())
    assert snapshot() == before


def test_an_edit_made_while_it_asks_is_not_lost(snapshot, edit):
    plan = Setup(example=True)
    edit("domain.yml", "Which size?", "What size?")
    before = snapshot()
    with pytest.raises(DataError, match="edited meanwhile"):
        apply(plan.changes.values())
    assert snapshot() == before


def test_no_file_is_replaced_before_its_new_text_is_on_disk(monkeypatch, snapshot):
    plan, before, seen = Setup(example=True), Path("config.yml").read_bytes(), []
    monkeypatch.setattr("os.fsync", lambda _: seen.append(Path("config.yml").read_bytes()))
    apply(plan.changes.values())
    assert seen == [before] * len(plan.changes) and Path("config.yml").read_bytes() != before
