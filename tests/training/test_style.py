import re
from dataclasses import replace
from pathlib import Path

import pytest
import torch

from rasa_s2stemp import Responder
from rasa_s2stemp.models.moves import builtin_moves
from rasa_s2stemp.reply.load import load_style
from rasa_s2stemp.training.presets import RECIPES
from tests import toy, voices
from tests.styles import contents, passed, with_settings
from tests.training import brief


def test_a_seed_decides_the_files_and_the_callers_random_state_is_left_alone(tmp_path, settings):
    state = torch.get_rng_state()
    first, again, other = (
        contents(brief.train(settings | {"seed": seed}).save(tmp_path / "out")) for seed in (7, 7, 8)
    )
    assert first == again
    assert sum(first[name] != other[name] for name in first if name.stem == "weights") == 1
    assert torch.equal(state, torch.get_rng_state())


def test_moves_that_the_corpus_lacks_are_written_in_its_voice(courteous_voice):
    wordings, moves = load_style(courteous_voice).wordings(), builtin_moves("en")
    own, written = ([each for each in wordings if each.origin == by] for by in ("corpus", "generator"))
    assert len(own) + len(written) == len(wordings)
    assert {each.text for each in own} <= set(voices.COURTEOUS)
    assert len({each.move for each in written}) >= 10
    assert not {each.move for each in written} & {each.move for each in own}
    assert not {each.text for each in written} & {text for move in moves.values() for text in move.wordings}
    for each in written:
        assert each.text in [f"{o} {core}?" for o in voices.OPENINGS for core in moves[each.move].embedded]


def test_written_wordings_answer_more_messages_than_the_corpus_alone(courteous_voice):
    def answers(*sources):
        style = with_settings(courteous_voice, sources=sources, threshold=0.8)
        return [reply for reply in map(style.reply, voices.NEWS) if reply.text]

    replies = answers("corpus", "generated")
    assert len(replies) > len(answers("corpus"))
    assert all(reply.text.startswith(voices.OPENINGS) for reply in replies)
    assert "generated" in {reply.source for reply in replies}


def test_a_corpus_with_no_flourish_is_lent_no_built_in_wording(responder):
    assert {wording.origin for wording in responder.style("question").wordings()} == {"corpus"}


def test_training_reports_what_the_corpus_covers(tmp_path, caplog):
    caplog.set_level("INFO", "rasa_s2stemp")
    table = brief.train(voices.write(tmp_path, voices.QUESTIONS, voices.PAIRS)).table
    total = int(re.search(r"Of the (\d+) built-in moves", caplog.text)[1])
    covered, *others = map(
        int, re.findall(r"(?:corpus covers|generator added|no wording for) (\d+)", caplog.text)
    )
    assert (
        covered == len({each.move for each in table.wordings if each.origin == "corpus"}) >= len(voices.PLAIN)
    )
    assert covered + sum(others) == total
    own = sum(each.move.startswith("own:") for each in table.sentences)
    assert f"lists them): {own - len(voices.PAIRS)}." in caplog.text


def test_a_blank_that_the_author_wrote_is_filled_or_not_said(tmp_path):
    blanks = ["What was the best part of ___?", "Did the ___ hum near the ___?"]
    folder = brief.train(voices.write(tmp_path, [*blanks, *voices.COURTEOUS])).save(tmp_path)
    style = with_settings(folder, threshold=0)
    said = [each.text for message in voices.NEWS for each in passed(style.reply(message))]
    assert any(text.startswith("What was the best part of") for text in said)
    assert not any("_" in text for text in said)


@pytest.mark.parametrize("name", ["sympathy", "pirate"])
def test_remarks_that_make_no_built_in_move_are_a_style_too(tmp_path, train, name):
    remarks = [
        f"A {thing} can be a stormy sea, matey." for thing in (*toy.THINGS, *"car boat pump roof".split())
    ]
    folder = train(name, voices.write(tmp_path, remarks), brief.RECIPE).save(tmp_path)
    reply = with_settings(folder, threshold=0).reply("I failed my exam")
    assert reply.text in remarks and reply.source == "corpus"
    assert any("exam" in each.text for each in reply.candidates)


def test_chinese_takes_the_same_steps(tmp_path):
    message, paired = "我周六刷了院子的篱笆", voices.CHINESE[-1]
    settings = voices.write(tmp_path, voices.CHINESE, {message: paired}) | {"threshold": 0}
    style = load_style(brief.train(settings).save(tmp_path))
    assert style.language == "zh"
    filled = {each.text: each.source for each in passed(style.reply("我下周要去面试"))}
    assert [source for text, source in filled.items() if "面试" in text][:1] == ["generated"]
    assert style.reply("我的电脑坏了").text in voices.CHINESE
    assert paired in [each.text for each in style.reply(message).candidates]
    assert style.reply("我爸昨天走了，后天出殡").reason == "sensitive"
    for foreign in ("I have an interview", "これはペンです", "안녕하세요"):
        assert style.reply(foreign).reason in ("not_understood", "sensitive")


def test_the_paper_preset_decodes_one_template_behind_the_screen_and_the_guards(tmp_path, settings):
    tiny = RECIPES["tiny"]
    recipe = replace(brief.PAPER_RECIPE, dropout=0, prior=tiny.prior, generator=tiny.generator)
    folder = brief.train(settings | {"preset": "paper", "threshold": None}, recipe=recipe).save(tmp_path)
    style, messages = load_style(folder), list(dict(toy.pairs("question")))
    replies = list(map(style.reply, messages))
    assert all(len(reply.candidates) <= 1 for reply in replies)
    # A template of random length seldom holds a whole sentence.
    answered = {message: reply for message, reply in zip(messages, replies, strict=True) if reply.text}
    assert len({reply.text for reply in answered.values()}) > 1
    blocking, whole = (
        with_settings(folder, blocked_words=("the",)),
        with_settings(folder, sources=("corpus",)),
    )
    for message, reply in answered.items():
        assert reply.text.endswith("?") and style.reply(message) == reply
        assert style.reply(message, history=["my mum died"]).reason == "sensitive"
        assert (blocking.reply(message).text is None) == ("the" in reply.text.lower().rstrip("?").split())
        assert whole.reply(message).text == (reply.text if reply.source == "corpus" else None)


def test_the_paper_preset_trains_with_no_pairs_and_no_reader(tmp_path, settings, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("rasa_s2stemp.training.style.load_reader", pytest.fail)
        folder = brief.train(settings | {"preset": "paper", "pairs": None}).save(tmp_path)
    assert len(Responder.load(folder).style("question").sentences) == len(toy.sentences("question"))


@pytest.mark.parametrize("preset", ["tiny", "paper"])
def test_users_rare_words_are_not_stored(tmp_path, settings, preset):
    with Path(settings["pairs"]).open("a") as pairs:
        for reply in toy.sentences("question")[:3]:
            pairs.write(f"Zebediah talked about the budget\t{reply}\n")
    stored = b"".join(contents(brief.train(settings | {"preset": preset}).save(tmp_path / "model")).values())
    assert b"zebediah" not in stored.lower() and b"budget" in stored
