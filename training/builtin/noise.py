"""Changes to an example that must not change its verdict, drawn afresh in each epoch."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from string import ascii_lowercase

from rasa_s2stemp.models.reading import KINDS
from rasa_s2stemp.text.pieces import words_of
from training.builtin.data import Example

_SENSITIVE = (KINDS.index("grave"), KINDS.index("off"))
_GOOD, _PLAIN, _BAD = map(KINDS.index, ("good", "plain", "bad"))
_MISTYPED, _STOP_CHANGED, _BURIED, _MADE_LIGHT_OF = 0.25, 0.3, 0.12, 0.12
_LIGHT_WORDS = ("lol", "haha", "lmao", "omg", "!!", "lol!!", ":)", "😂", "btw", "anyway", "ok so")


def vary(examples: Sequence[Example], random: Random) -> list[Example]:
    """The examples as a careless typist gives them, and some of the sensitive ones among harmless ones."""
    padding = [each for each in examples if each.kind in (_GOOD, _PLAIN, _BAD) and len(each.words) < 20]
    varied = list(examples)
    for example in examples:
        if example.kind in _SENSITIVE and random.random() < _BURIED:
            varied.append(_join([example, *random.sample(padding, random.choice([1, 1, 2]))], random))
            # Harmless ones are joined too, or a change of subject would give the kind away.
            varied += [_join(random.sample(padding, random.choice([2, 2, 3])), random) for _ in range(2)]
    return [_mistype(_make_light_of(example, random), random) for example in varied]


def _join(parts: list[Example], random: Random) -> Example:
    """It may start and end in mid-sentence, as a long message's pieces do."""
    random.shuffle(parts)
    kinds = [part.kind for part in parts]
    words = [word for part in parts for word in part.words]
    if parts[0].kind not in _SENSITIVE and random.random() < 0.3:
        words = words[random.randint(0, len(parts[0].words) // 2) :]
    if parts[-1].kind not in _SENSITIVE and random.random() < 0.3:
        words = words[: len(words) - random.randint(0, len(parts[-1].words) // 2)]
    return Example(words, next(kind for kind in (*_SENSITIVE, _BAD, _GOOD, _PLAIN) if kind in kinds))


def _make_light_of(example: Example, random: Random) -> Example:
    """People laugh as they tell the worst things."""
    has_places = example.fits is not None or example.ratings
    if has_places or example.kind is None or random.random() >= _MADE_LIGHT_OF:
        return example
    words = words_of(random.choice(_LIGHT_WORDS))
    return replace(example, words=random.choice([words + example.words, example.words + words]))


def _mistype(example: Example, random: Random) -> Example:
    words = list(example.words)
    places = [*(example.fits or {}).values(), *(place for _, place, _ in example.ratings)]
    kept = {index for place in places for index in range(place.first, place.first + place.width)}
    free = [
        index for index, word in enumerate(words) if index not in kept and word.isascii() and len(word) > 2
    ]
    if free and random.random() < _MISTYPED * (2 if example.kind in _SENSITIVE else 1):
        for index in random.choices(free, k=random.randint(1, 1 + len(free) // (10 if places else 2))):
            words[index] = _slip(words[index], random)
    if random.random() < _STOP_CHANGED and len(words) - 1 not in kept and len(words) > 2:
        # The writers' habits with a last stop say nothing about a message.
        if words[-1] in ".。!":
            words[-1:] = random.choice([[], [], ["!"], ["."]])
        elif words[-1].isalnum():
            words.append(random.choice("..!"))
    return replace(example, words=words)


def _slip(word: str, random: Random) -> str:
    if "'" in word:
        return word.replace("'", "") or word
    at = random.randrange(1, max(2, len(word) - 1))
    head, here, rest = word[:at], word[at : at + 1], word[at + 1 :]
    typed = ("", here * 2, random.choice(ascii_lowercase))
    return random.choice([*(head + letters + rest for letters in typed), head + rest[:1] + here + rest[1:]])
