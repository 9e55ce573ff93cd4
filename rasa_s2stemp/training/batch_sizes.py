"""Batches large enough to keep a GPU busy."""

import math
from dataclasses import replace

from rasa_s2stemp.models.batches import MAX_MESSAGE_TOKENS
from rasa_s2stemp.text.tokens import MAX_REPLY_TOKENS
from rasa_s2stemp.training.presets import Recipe, Schedule

_USABLE_MEMORY = 0.7
# Beyond this many examples a card, preparing a batch takes longer than computing it.
_LARGEST = 512
# A larger batch makes an epoch fewer steps. A stage keeps this many, or all that it had.
_FEWEST_STEPS = 1000


def fill_cards(recipe: Recipe, sentences: int, examples: int, memory: float, cards: int) -> Recipe:
    """Double each stage's batch for as long as it fits ``memory`` bytes a card, and the data allows."""

    def grown(schedule: Schedule, items: int, floats: int) -> Schedule:
        room = cards * min(_LARGEST, _USABLE_MEMORY * memory / (4 * floats))
        steps = min(schedule.steps(items), _FEWEST_STEPS)
        while 2 * schedule.batch <= min(room, schedule.epochs * items / steps):
            schedule = replace(schedule, batch=2 * schedule.batch)
        return schedule

    # Generous counts of the numbers held for each token of one example, gradients included.
    sizes, root = recipe.architecture, math.isqrt(recipe.vocabulary) + 1
    prior = sizes.longest_segment * (sizes.states * (20 * sizes.prior_size + 6 * root))
    prior += sizes.longest_segment * 3 * root * sizes.prior_size
    generator = 5 * recipe.vocabulary + 5 * MAX_MESSAGE_TOKENS * sizes.hidden_size
    rollouts = recipe.rollouts * (generator + 8 * MAX_REPLY_TOKENS * sizes.prior_size)
    return replace(
        recipe,
        prior=grown(recipe.prior, sentences, MAX_REPLY_TOKENS * prior),
        generator=grown(recipe.generator, examples, MAX_REPLY_TOKENS * generator),
        discriminator=grown(recipe.discriminator, examples, MAX_REPLY_TOKENS * generator),
        adversarial=grown(recipe.adversarial, examples, MAX_REPLY_TOKENS * rollouts),
    )
