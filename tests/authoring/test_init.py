import errno
import io
from importlib.util import find_spec
from pathlib import Path

import pytest
import yaml

from rasa_s2stemp.authoring import starter
from rasa_s2stemp.authoring.changes import apply
from rasa_s2stemp.authoring.init import plan_init
from rasa_s2stemp.errors import DataError

pytestmark = pytest.mark.usefixtures("bot")


def load(name):
    return yaml.safe_load(Path(name).read_text(encoding="utf-8"))


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_result_passes_check_and_a_second_run_changes_nothing(s2stemp, snapshot, edit, language):
    edit("config.yml", "language: en", f"language: {language}")
    code, out = s2stemp("init", "--yes")
    assert code == 0
    assert "+- name: rasa_s2stemp.S2STempComponent" in out
    assert load("endpoints.yml")["nlg"]["type"] == "rasa_s2stemp.S2STempNLG"
    code, out = s2stemp("check")
    assert (code, out.splitlines()[-1]) == (0, "Errors: 0. Warnings: 2."), out  # both about the size
    before = snapshot()
    assert s2stemp("init", "--yes") == (0, "There is nothing to change.\n")
    assert snapshot() == before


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


@pytest.mark.parametrize("pipeline", ["", "pipeline:\n# - name: Old\n", "pipeline: null\n"])
def test_a_pipeline_left_to_rasa_keeps_its_default(s2stemp, pipeline):
    Path("config.yml").write_text(f"language: en\n{pipeline}policies:\n")
    s2stemp("init", "--yes")
    assert load("config.yml")["pipeline"][:-1] == yaml.safe_load(starter.DEFAULT_PIPELINE)
    assert load("config.yml")["policies"] is None


@pytest.mark.skipif(find_spec("rasa") is None, reason="needs Rasa")
def test_the_default_pipeline_is_rasas():
    default = Path(find_spec("rasa").origin).parent / "engine/recipes/config_files/default_config.yml"
    assert yaml.safe_load(starter.DEFAULT_PIPELINE) == load(default)["pipeline"]


def test_the_rules_take_answers_but_not_new_requests(s2stemp):
    s2stemp("init", "--yes")
    asked, answer, reply = load("data/s2stemp.yml")["rules"][2]["steps"]
    assert answer == {"or": [{"intent": "nlu_fallback"}, {"intent": "affirm"}]}
    assert {asked["action"], reply["action"]} < load("domain.yml")["responses"].keys()


def test_a_domain_folder_gets_a_file_of_its_own(s2stemp):
    Path("domain").mkdir()
    original = Path("domain.yml").rename("domain/main.yml").read_bytes()
    assert "rasa train --domain domain" in s2stemp("init", "--yes")[1]
    assert load("domain/s2stemp_domain.yml")["intents"] == [starter.INTENT]
    assert Path("domain/main.yml").read_bytes() == original


@pytest.mark.parametrize(
    ("name", "text", "note"),
    [
        (
            "endpoints.yml",
            "nlg:\n  url: http://localhost:9/mine\n  token: ${UNSET}\n",
            "already has an 'nlg'",
        ),
        ("config.yml", "pipeline: []\npolicies: [{name: TEDPolicy}]\n", "need RulePolicy"),
    ],
)
def test_an_example_that_could_not_work_is_left_out(s2stemp, name, text, note):
    Path(name).write_text(text)
    assert note in s2stemp("init", "--yes")[1]
    assert not Path("data/s2stemp.yml").exists()
    assert name == "config.yml" or Path(name).read_text() == text


def test_a_users_corpus_is_used_as_it_is(s2stemp):
    Path("styles").mkdir()
    Path("styles/question.txt").write_text("Mine?\n")
    s2stemp("init", "--yes")
    assert Path("styles/question.txt").read_text() == "Mine?\n"
    assert load("config.yml")["pipeline"][-1]["styles"]["question"] == {"corpus": "styles/question.txt"}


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
    assert Path("styles/positive.txt").exists()


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("config.yml", b"language: de\n", "language 'de'"),
        ("config.yml", b"language: en\n# caf\xe9\n", "config.yml, line 2: not UTF-8"),
        ("domain.yml", b"intents:\n- a\n b: [\n", "domain.yml, line 3: not valid YAML"),
        ("endpoints.yml", b"- a\n", "must hold keys and values"),
        ("styles", b"a file", "Can't write styles/question.txt"),
    ],
)
def test_a_project_that_cannot_be_edited_is_left_as_it_was(s2stemp, snapshot, name, data, message):
    Path(name).write_bytes(data)
    before = snapshot()
    code, out = s2stemp("init", "--yes")
    assert (code, snapshot()) == (2, before)
    assert message in out


def test_a_full_disk_undoes_the_files_already_written(snapshot, monkeypatch):
    plan, before, write = plan_init(), snapshot(), Path.write_bytes

    def fail_on_the_domain(path, data):
        write(path, data[:10] if "domain" in path.name else data)
        if "domain" in path.name:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fail_on_the_domain)
    with pytest.raises(DataError, match="No space left"):
        apply(plan.changes)
    assert snapshot() == before


def test_an_edit_made_while_it_asks_is_not_lost(snapshot, edit):
    plan = plan_init()
    edit("domain.yml", "Which size?", "What size?")
    before = snapshot()
    with pytest.raises(DataError, match="edited meanwhile"):
        apply(plan.changes)
    assert snapshot() == before
