from dataclasses import replace
from pathlib import Path

import pytest
import torch

from rasa_s2stemp.config import parse_style
from rasa_s2stemp.errors import ConfigError, ModelError
from rasa_s2stemp.models.generator import Generator
from rasa_s2stemp.models.prior import Prior
from rasa_s2stemp.store.style import Style
from rasa_s2stemp.text.vocabulary import CONTROL_TOKENS, Vocabulary
from rasa_s2stemp.training.cache import cached_style
from rasa_s2stemp.training.data import load_data
from rasa_s2stemp.training.fine_tuning import Origin
from tests.training import brief


def add_a_sentence(settings):
    with Path(settings["corpus"]).open("a") as corpus:
        corpus.write("Which telescope did you buy?\n")


def test_it_ends_far_ahead_of_a_fresh_start_in_half_the_steps(settings, trained_dir):
    add_a_sentence(settings)
    fresh, tuned = (
        brief.train(settings | start).manifest.metrics["curves"] for start in ({}, {"init_from": trained_dir})
    )
    for stage in ("prior", "generator (pairs)"):
        assert (fresh[stage][-1][0], tuned[stage][-1][0]) == (7, 4)
        assert tuned[stage][-1][1] < 0.7 * fresh[stage][-1][1]


def test_a_word_keeps_its_weights_wherever_the_new_vocabulary_puts_it(trained_dir):
    old, controls = Style.load(trained_dir / "question"), len(CONTROL_TOKENS)
    forms = old.vocabulary.forms
    vocabulary = Vocabulary([*forms[:controls], "telescope", *reversed(forms[controls:])])
    vectors = old.meaning.words[old.vocabulary.encode(vocabulary.forms)]
    vectors[controls] = old.meaning.words[old.vocabulary.encode(["garden"])[0]]
    sizes = old.manifest.architecture
    prior, generator = Prior(sizes, len(vocabulary)), Generator(sizes, len(vocabulary), vectors.shape[1])
    origin = Origin(old, vocabulary, vectors, "none")
    origin.start_prior(prior)
    origin.start_generator(generator)

    places = vocabulary.encode(forms[controls:])
    assert torch.equal(prior.cell.words.weight[places], old.prior.cell.words.weight[controls:])
    assert torch.equal(generator.output.weight[places], old.generator.output.weight[controls:])
    likeness = torch.cosine_similarity(old.generator.output.weight, generator.output.weight[controls])
    assert forms[likeness.argmax()] == "garden"


def test_an_origin_that_does_not_suit_is_refused(settings, trained_dir, tmp_path):
    with pytest.raises(ConfigError, match="can't start from a style that has the preset 'tiny'"):
        brief.train(settings | {"init_from": trained_dir, "preset": "default"})
    with pytest.raises(ModelError, match="There is no model at"):
        brief.train(settings | {"init_from": tmp_path / "nowhere"})


def test_the_cache_trains_again_when_the_origin_changes_and_not_otherwise(settings, trained_dir, tmp_path):
    config = parse_style("question", settings | {"max_minutes": 1e-6})

    def trains(origin):
        with brief.watched() as updates:
            cached_style(replace(config, init_from=origin), load_data(config), tmp_path / "cache")
        return bool(updates)

    origins = [trained_dir, trained_dir / "question", trained_dir / "positive"]
    assert list(map(trains, origins)) == [True, False, True]
