"""Stage 5: write wordings for the moves that the corpus lacks, and keep those that pass every filter."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean, mode
from typing import NamedTuple

import torch

from rasa_s2stemp.models.batches import MessageWords
from rasa_s2stemp.models.moves import BLANK, Mood, Move, Origin, Wording
from rasa_s2stemp.models.sorter import Sorter, Sorting
from rasa_s2stemp.models.templates import Template
from rasa_s2stemp.store.table import MOODS, wording_of
from rasa_s2stemp.text.checks import can_say
from rasa_s2stemp.text.tokens import MAX_REPLY_TOKENS, bare_words, fold
from rasa_s2stemp.text.vocabulary import END, PAD
from rasa_s2stemp.text.words import is_fact
from rasa_s2stemp.training.discriminator import GAN
from rasa_s2stemp.training.examples import Example, Examples
from rasa_s2stemp.training.rewording import Core, Flourish, Syntax
from rasa_s2stemp.training.sampling import sample

_FEWEST_KEPT, _SORTED_FOR_EACH_KEPT, _MOODY = 3, 3, 0.3
_PORTABLE, _PROMISING, _TRIED_ON, _WEAR = 0.9, 0.75, 3, 0.001

Words = tuple[str, ...]


class NewWording(NamedTuple):
    move: Move
    tokens: Words
    template: Template
    added: Words  # its words in lower case, with one blank in place of the plain wording
    mood: Mood  # of the corpus sentence that has just these words, if one does


def promising(flourishes: Sequence[Flourish], plain: Sequence[Core], sorter: Sorter) -> list[Flourish]:
    """Those that the sorter finds fairly portable on a few cores, so that no writing is spent on the rest."""
    passed = set()
    for words, flourish in {each.words: each for each in flourishes}.items():
        fitting = [core for core in plain if core.syntax == flourish.syntax]
        tried = [flourish.around(core).reply for core in fitting[:: len(fitting) // _TRIED_ON + 1]]
        if tried and fmean(each.portable for each in sorter.sort(tried)) >= _PROMISING:
            passed.add(words)
    return [each for each in flourishes if each.words in passed]


def write_wordings(
    gan: GAN, examples: Examples, flourishes: Sequence[Flourish], plain: Sequence[Core]
) -> list[NewWording]:
    """Those that pass the discriminator, keep a plain wording whole, and add only what the corpus might."""
    run, written = gan.run, []
    given = {each.words: each for each in flourishes}
    usual = {three for added, each in given.items() for three in _runs(added, each.syntax)}
    moves = list(dict.fromkeys(core.move for core in plain if core.move and flourishes))
    with run.progress("writing", len(moves)) as bar:
        for move in moves:
            cores, asked, found = [core for core in plain if core.move is move], [], {}
            for flourish in run.random.choices(flourishes, k=gan.recipe.samples):
                if fitting := [core for core in cores if core.syntax == flourish.syntax]:
                    asked.append((flourish.syntax, flourish.around(run.random.choice(fitting))))
            asked = [(syntax, example) for syntax, example in asked if len(example.reply) <= MAX_REPLY_TOKENS]
            sampled = _sample(gan, examples, [example for _, example in asked]) if asked else []
            for (syntax, example), tokens in zip(asked, sampled, strict=True):
                if (added := _added(tokens, example.message)) and usual.issuperset(_runs(added, syntax)):
                    template = example.template if examples.architecture.templates else ((0, len(tokens)),)
                    mood = given[added].sentence.mood if added in given else Mood.ANY
                    found[fold(tokens)] = NewWording(move, tokens, template, added, mood)
            written += list(found.values())[: _SORTED_FOR_EACH_KEPT * _wanted(move)]
            bar.update()
    return written


def keep_wordings(written: Sequence[NewWording], sorter: Sorter, check: str, language: str) -> list[Wording]:
    """Those that the sorter gives their own move back, and whose flourish it finds portable."""
    written = [
        each for each in written if can_say(each.tokens, check, language) and not _has_fact(each, language)
    ]
    by_flourish: defaultdict[Words, list[tuple[NewWording, Sorting]]] = defaultdict(list)
    for new, sorting in zip(written, sorter.sort([each.tokens for each in written]), strict=True):
        by_flourish[new.added].append((new, sorting))
    passed, portable = [], {}
    for added, uses in by_flourish.items():
        portable[added], mood = fmean(sorting.portable for _, sorting in uses), _mood(uses)
        for new, sorting in uses:
            moods = {mood, new.mood, MOODS.get(new.move.style, Mood.ANY)} - {Mood.ANY}
            sound = sorting.move is new.move and min(sorting.portable, portable[added]) >= _PORTABLE
            if sound and len(moods) < 2:
                passed.append((new, moods.pop() if moods and check not in MOODS else Mood.ANY))
    kept, used = [], Counter[object]()

    def rank(new: NewWording, mood: Mood) -> tuple[float, ...]:
        """One that suits any news comes first, then each mood in turn, by the surest unworn flourish."""
        moody = mood is not Mood.ANY and 1 + used[new.move, mood]
        return used[new.move], moody, _WEAR * used[new.added] - portable[new.added]

    while passed:
        new, mood = min(passed, key=lambda pair: rank(*pair))
        used.update([new.move, new.added, (new.move, mood)])
        passed = [
            pair for pair in passed if pair[0] is not new and used[pair[0].move] < _wanted(pair[0].move)
        ]
        kept.append(wording_of(new.move, new.tokens, new.template, Origin.GENERATOR, mood, language))
    return kept


def _wanted(move: Move) -> int:
    """The moves that are made most often have the most built-in wordings."""
    return max(_FEWEST_KEPT, len(move.wordings))


def _mood(uses: Sequence[tuple[NewWording, Sorting]]) -> Mood:
    """A flourish's. Even a minority of its uses can show that it has one."""
    moods = [sorting.mood for _, sorting in uses if sorting.mood is not Mood.ANY]
    return mode(moods) if len(moods) >= _MOODY * len(uses) else Mood.ANY


@torch.no_grad()
def _sample(gan: GAN, examples: Examples, asked: Sequence[Example]) -> list[Words]:
    """A sentence for each example, or nothing where the discriminator refuses it."""
    batch, generator, judge = examples.collate(asked), gan.generator.eval(), gan.discriminator.eval()
    written = sample(generator, generator.encode(batch.messages), batch.plan, gan.recipe.top_words)[0]
    written[judge(judge.read(batch.messages.words), written) <= 0] = PAD
    return [
        tuple(
            MessageWords(examples.vocabulary, example.message).decode([i for i in ids if i not in (PAD, END)])
        )
        for example, ids in zip(asked, written.tolist(), strict=True)
    ]


def _added(tokens: Sequence[str], core: Sequence[str]) -> Words:
    """Nothing, if the core is not whole or stands alone."""
    tokens, core = fold(tokens), fold(core)
    for start in range(len(tokens)):
        if tokens[start : start + len(core)] == core and len(bare_words(tokens)) > len(bare_words(core)):
            return (*tokens[:start], BLANK, *tokens[start + len(core) :])
    return ()


def _runs(added: Words, syntax: Syntax) -> set[tuple[object, ...]]:
    """Every three words in a row. A few hundred sentences teach the networks too little to go beyond them."""
    padded = ("", "", *added, "", "")
    return {(syntax, *padded[start : start + 3]) for start in range(len(added) + 2)}


def _has_fact(new: NewWording, language: str) -> bool:
    return any(is_fact(token, language, place == 0) for place, token in enumerate(new.tokens))
