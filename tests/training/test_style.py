from dataclasses import replace

import torch

from rasa_s2stemp import Responder
from rasa_s2stemp.reply.pipeline import Pipeline
from rasa_s2stemp.reply.style import Style as Voice
from rasa_s2stemp.training.presets import Schedule, recipe_for
from tests import toy

ZH_THINGS = ["会议", "论文", "考试", "讲座", "项目", "报告", "比赛", "旅行", "面试", "课程"]


def answered_on_topic(pipeline):
    replies = [pipeline.reply(message).text or "" for message in toy.MESSAGES]
    return sum(thing in reply for thing, reply in zip(toy.THINGS, replies, strict=True)) / len(replies)


def test_a_seed_decides_the_weights_and_the_callers_random_state_is_left_alone(tmp_path, train, trained_dir):
    settings = toy.write(tmp_path, "question") | {"device": "cpu"}
    state = torch.get_rng_state()
    weights = [
        (
            train("question", settings | {"seed": seed}).save(tmp_path / "out") / "weights.safetensors"
        ).read_bytes()
        for seed in (7, 7, 8)
    ]
    assert weights[0] == weights[1] != weights[2]
    assert torch.equal(state, torch.get_rng_state())


def test_it_learns_with_no_pairs_at_all(tmp_path, train):
    settings = toy.write(tmp_path, "question") | {"pairs": None, "sources": ["generated"]}
    assert answered_on_topic(Pipeline(train("question", settings))) > 0.8


def test_a_handful_of_pairs_is_no_error(tmp_path, train):
    settings = toy.write(tmp_path, "question")
    (tmp_path / "question.tsv").write_text("I love my garden\tHow is the garden going?\n")
    assert answered_on_topic(Pipeline(train("question", settings))) > 0.8


def test_chinese_goes_through_the_same_pipeline(tmp_path, train):
    patterns = ["这个{}怎么样？", "你喜欢这个{}吗？", "谁负责这个{}？"]
    corpus = tmp_path / "corpus.txt"
    corpus.write_text("\n".join(p.format(thing) for thing in ZH_THINGS for p in patterns), encoding="gb18030")
    style = train("question", {"corpus": corpus, "preset": "tiny", "threshold": 0})
    voice = Voice.of(style.manifest, Pipeline(style))
    assert voice.reply("我下午有一个面试").text in [pattern.format("面试") for pattern in patterns]
    for foreign in ("I have an interview", "これはペンです", "안녕하세요", "龘靐齉爩"):
        assert voice.reply(foreign).reason == "not_understood"


def test_the_paper_preset_decodes_one_template(tmp_path, train):
    paper, tiny = recipe_for("paper", 0), recipe_for("tiny", 0)
    sizes = {"state_size": 16, "prior_size": 16, "hidden_size": 16, "states": 6}
    small = replace(
        paper, architecture=replace(paper.architecture, **sizes), prior=tiny.prior, pairs=tiny.pairs
    )
    settings = toy.write(tmp_path, "question") | {"preset": "paper"}
    train("question", settings, replace(small, adversarial=Schedule(4, 1e-5, 1, 2))).save(tmp_path / "out")
    responder = Responder.load(tmp_path / "out")
    replies = [responder.reply(message, style="question") for message in toy.MESSAGES]
    assert all(len(reply.candidates) == 1 for reply in replies)
    assert len({tuple(s.state for s in reply.candidates[0].segments) for reply in replies}) > 1
    assert all(reply.text is None or reply.text.endswith("?") for reply in replies)


def test_with_templates_off_it_is_seq2seq(tmp_path, train):
    tiny = recipe_for("tiny", 0)
    recipe = replace(tiny, architecture=replace(tiny.architecture, templates=False))
    settings = toy.write(tmp_path, "question") | {"sources": ["generated"]}
    assert answered_on_topic(Pipeline(train("question", settings, recipe))) > 0.8


def test_users_rare_words_are_not_stored(tmp_path, train):
    settings = toy.write(tmp_path, "question")
    with (tmp_path / "question.tsv").open("a") as pairs:
        for reply in toy.sentences("question")[:3]:
            pairs.write(f"Zebediah talked about the budget\t{reply}\n")
    stored = (train("question", settings).save(tmp_path / "model") / "text.json").read_text().lower()
    assert "zebediah" not in stored and "talked" in stored
