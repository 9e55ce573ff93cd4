from dataclasses import replace
from pathlib import Path

import pytest
import torch

from rasa_s2stemp import Responder
from rasa_s2stemp.config import parse_style
from rasa_s2stemp.errors import ConfigError, ModelError
from rasa_s2stemp.models.generator import Generator
from rasa_s2stemp.models.prior import Prior
from rasa_s2stemp.store.networks import Networks
from rasa_s2stemp.text.vocabulary import CONTROL_TOKENS, Vocabulary
from rasa_s2stemp.training.cache import cached_style
from rasa_s2stemp.training.data import load_data
from rasa_s2stemp.training.fine_tuning import take_over
from tests import toy
from tests.styles import FORMATS
from tests.training import brief


def add_a_sentence(settings):
    with Path(settings["corpus"]).open("a") as corpus:
        corpus.write("How is the telescope going?\n")


def test_it_ends_far_ahead_of_a_fresh_start_in_half_the_steps(settings, trained_dir):
    add_a_sentence(settings)
    fresh, tuned = (
        brief.train(settings | start).manifest.training.metrics["curves"]
        for start in ({}, {"init_from": trained_dir})
    )
    for stage in ("prior", "generator"):
        assert (fresh[stage][-1][0], tuned[stage][-1][0]) == (7, 4)
        assert tuned[stage][-1][1] < 0.7 * fresh[stage][-1][1]


@pytest.mark.parametrize(("origin", "preset"), [("question", "tiny"), ("paper", "paper")])
def test_a_format_1_style_is_a_start_too(settings, tmp_path, origin, preset):
    fresh, tuned = (
        brief.train(settings | {"preset": preset, "init_from": start})
        for start in (None, FORMATS / "1" / origin)
    )
    fresh_loss, tuned_loss = (
        each.manifest.training.metrics["curves"]["prior"][-1][1] for each in (fresh, tuned)
    )
    assert tuned_loss < fresh_loss - 0.3
    responder = Responder.load(tuned.save(tmp_path / "out"))
    assert any(responder.reply(message, "question").text for message in toy.MESSAGES)


def test_a_word_keeps_its_weights_wherever_the_new_vocabulary_puts_it(trained_dir):
    old, controls = Networks.load(trained_dir / "question"), len(CONTROL_TOKENS)
    forms, sizes = old.vocabulary.forms, old.generator.architecture
    vocabulary = Vocabulary([*forms[:controls], "telescope", *reversed(forms[controls:])])
    prior, generator = Prior(sizes, len(vocabulary)), Generator(sizes, len(vocabulary), 1)
    take_over(prior, old.prior, vocabulary, old.vocabulary)
    take_over(generator, old.generator, vocabulary, old.vocabulary)

    places = vocabulary.encode(forms[controls:])
    assert torch.equal(prior.cell.words.weight[places], old.prior.cell.words.weight[controls:])
    assert torch.equal(generator.output.weight[places], old.generator.output.weight[controls:])


def test_an_origin_that_does_not_suit_is_refused(settings, trained_dir, tmp_path):
    with pytest.raises(ConfigError, match="can't start from a style that has the preset 'tiny'"):
        brief.train(settings | {"init_from": trained_dir, "preset": "default"})
    with pytest.raises(ModelError, match="There is no model at"):
        brief.train(settings | {"init_from": tmp_path / "nowhere"})
    with pytest.raises(ModelError, match="has no trained networks"):
        brief.train(settings | {"init_from": "builtin"})


def test_the_cache_trains_again_when_the_origin_changes_and_not_otherwise(settings, trained_dir, tmp_path):
    config = parse_style("question", settings | {"max_minutes": 1e-6})

    def trains(origin):
        with brief.watched() as updates:
            cached_style(replace(config, init_from=origin), load_data(config), tmp_path / "cache")
        return bool(updates)

    origins = [trained_dir, trained_dir / "question", trained_dir / "positive"]
    assert list(map(trains, origins)) == [True, False, True]
