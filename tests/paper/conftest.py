import pytest

from rasa_s2stemp.training.presets import Schedule
from tests import toy
from training.paper.budget import Budget
from training.paper.data import Task
from training.paper.workspace import Workspace


@pytest.fixture(scope="session")
def budget():
    brief = Schedule(16, 1e-3, 1, most_steps=2)
    return Budget(
        size=32, states=4, steps=90, unpaired=Schedule(16, 3e-2, 10), discriminator=brief, adversarial=brief
    )


@pytest.fixture(scope="session")
def toy_task():
    """Makes a task whose test messages are one about each thing."""

    def make(style):
        pairs = toy.pairs(style)
        test = [(toy.OPENINGS[0].format(thing), toy.PATTERNS[style][0].format(thing)) for thing in toy.THINGS]
        return Task.of(style, toy.sentences(style), pairs * 2, pairs[::5], test)

    return make


@pytest.fixture
def work(tmp_path):
    return Workspace(tmp_path)
