import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rasa_s2stemp.reply.filling import resize
from rasa_s2stemp.reply.pipeline import Pipeline
from rasa_s2stemp.text.shapes import Noun
from tests import toy


@pytest.fixture(scope="module")
def pipeline(tmp_path_factory, train):
    corpus = tmp_path_factory.mktemp("frames") / "corpus.txt"
    extra = ["Who lives in Lisbon?", "Is it a lecture?", "Is it a big exam?"]
    corpus.write_text("\n".join(toy.sentences("question") + extra))
    return Pipeline(train("question", {"corpus": corpus, "preset": "tiny"}))


def offered(pipeline, message):
    return {candidate.text for candidate in pipeline.reply(message).candidates if not candidate.dropped}


def test_a_whole_name_takes_the_place_of_a_name(pipeline):
    texts = offered(pipeline, "we are moving to New Haven")
    assert "Who lives in New Haven?" in texts
    assert not any("Lisbon" in text for text in texts)


def test_the_article_agrees(pipeline):
    assert {"Is it an orchestra?", "Is it a big orchestra?"} <= offered(pipeline, "I joined the orchestra")
    texts = offered(pipeline, "I joined the union")
    assert "Is it a union?" in texts and "Is it an union?" not in texts


@settings(derandomize=True)
@given(st.lists(st.integers(1, 4), min_size=1, max_size=5), st.integers(1, 4), st.data())
def test_a_resized_template_covers_the_new_sentence_in_segments_that_the_prior_allows(
    durations, length, data
):
    start = data.draw(st.integers(0, sum(durations) - 1))
    end = data.draw(st.integers(start + 1, sum(durations)))
    resized = resize(tuple(enumerate(durations)), Noun(start, end, "name"), length, 4)
    assert sum(duration for _, duration in resized) == sum(durations) - (end - start) + length
    assert all(1 <= duration <= 4 for _, duration in resized)
    if length == end - start:
        assert resized == tuple(enumerate(durations))
