import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rasa_s2stemp.reply.leads import LEADS
from rasa_s2stemp.text import grammar
from rasa_s2stemp.text.clauses import find_clauses
from rasa_s2stemp.text.tokens import tokenize
from rasa_s2stemp.text.traits import traits


def last_clause(message):
    return find_clauses(tokenize(message))[-1]


@pytest.mark.parametrize(
    ("message", "form", "expected"),
    [
        ("I sold my boat yesterday", grammar.inverted, "did you sell your boat"),
        ("Well, our neighbour keeps bees.", grammar.inverted, "does your neighbour keep bees"),
        ("i dont drink tea lol", grammar.inverted, "don't you drink tea"),
        ("I was painting the shed", grammar.inverted, "were you painting the shed"),
        ("bought a kayak", grammar.inverted, "did you buy a kayak"),
        ("Ingrid wrote to me", grammar.inverted, "did Ingrid write to you"),
        ("It rained, but we climbed the hill", grammar.statement, "you climbed the hill"),
        ("im building myself a desk", grammar.statement, "you're building yourself a desk"),
        ("I think that film is brilliant", grammar.statement, "that film is brilliant"),
        ("I did NOT sell MY boat", grammar.inverted, "didn't you sell your boat"),
        ("No I quit the club", grammar.inverted, "did you quit the club"),
        ("Sailing my new boat tomorrow", grammar.inverted, "are you sailing your new boat"),
        ("I SOLD MY BOAT", grammar.statement, "you sold your boat"),
        ("I've joined a choir", grammar.simple, "did you join a choir"),
        ("My aunt is learning Welsh", grammar.lasting, "has your aunt been learning Welsh"),
        ("We're going to sell the van", grammar.infinitive, "sell the van"),
        ("I started keeping bees", grammar.gerund, "keeping bees"),
        ("I saw a musical with my niece", grammar.topic, "the musical"),
        ("He is so funny", grammar.quality, "him so funny"),
        ("We sailed to the Faroe Islands", grammar.name, "the Faroe Islands"),
    ],
)
def test_a_clause_is_turned_to_face_its_writer(message, form, expected):
    assert " ".join(form(last_clause(message))) == expected


@pytest.mark.parametrize(
    "message",
    [
        "Did I sell the boat?",
        "If it rains, I will stay at home",
        'She said "I sold the boat"',
        "I sent you the form",
        "Yes, I did.",
        "The old harbour wall",
        "I typed {name} there",
        "I opened https://example.org/a",
        "my code is 4821",
        "No progress was made on the boat",
        "Nobody has seen the boat",
        "I passed none of my exams",
        "The trip was far from great",
        "I don't just like boats",
        "I was going to sell the boat",
        "We ran out of rope",
        "I bought a new, faster boat",
        "i moved to the us",
        "I sold the boat and my wife bought a bike",
        "I used card 4111 1111 1111 1111",
        "I entered code x7k2p9",
        "我卖了船",
    ],
)
def test_what_is_not_plainly_asserted_or_may_be_secret_gives_no_clause(message):
    assert find_clauses(tokenize(message)) == []


@pytest.mark.parametrize(
    ("message", "has", "lacks"),
    [
        ("I sold the boat on Monday", "past own event dated", "placed negated"),
        ("We're sailing to Bergen tomorrow", "future placed named", "ongoing"),
        ("I'm mending the sail", "ongoing", "future dated"),
        ("I sold the boat because it leaked", "explained", "believed"),
        ("I never liked sailing", "negated liking state", "event"),
        ("Maybe I passed the test", "believed achieved", "negated"),
        ("I thought I had passed the test", "believed", "negated"),
        ("Our skipper is brilliant", "personal praise copula", "own"),
    ],
)
def test_traits(message, has, lacks):
    found = traits(last_clause(message))
    assert found.issuperset(has.split()) and found.isdisjoint(lacks.split())


SUBJECTS = ["I", "we", "my boat", "it", "Ann", ""]
WORDS = "I we my he it's that a the not am was have will going to like saw sold boat Ann great on Monday , ."


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.sampled_from(SUBJECTS), st.lists(st.sampled_from(WORDS.split()), max_size=7))
def test_no_form_that_a_lead_takes_speaks_as_the_writer(subject, words):
    for clause in find_clauses([*subject.split(), *words]):
        for lead in LEADS:
            if lead.suits(traits(clause)):
                assert {"i", "we", "my"}.isdisjoint(map(str.lower, lead.form(clause)))
