"""Stage 5: write wordings for the moves that the corpus lacks, and keep those that pass every filter."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import torch

from rasa_s2stemp.models.batches import MessageWords
from rasa_s2stemp.models.moves import BLANK, Mood, Move, Origin, Wording
from rasa_s2stemp.models.sorter import Sorter
from rasa_s2stemp.models.templates import Template
from rasa_s2stemp.store.table import mood_of, wording_of
from rasa_s2stemp.text.checks import can_say
from rasa_s2stemp.text.tokens import MAX_REPLY_TOKENS, fold, wording
from rasa_s2stemp.text.vocabulary import END, PAD
from rasa_s2stemp.text.words import is_fact
from rasa_s2stemp.training.discriminator import Contest
from rasa_s2stemp.training.examples import Example, Examples
from rasa_s2stemp.training.rewording import Core, Flourish, Form
from rasa_s2stemp.training.sampling import sample

_SORTED_A_MOVE, _KEPT_A_MOVE = 8, 3
_PORTABLE, _WEAR = 0.9, 0.001

Words = tuple[str, ...]


class Draft(NamedTuple):
    move: Move
    tokens: Words
    template: Template
    added: Words  # its words in lower case, with one blank in place of the plain wording


def write_drafts(
    contest: Contest, examples: Examples, flourishes: Sequence[Flourish], plain: Sequence[Core]
) -> list[Draft]:
    """Those that pass the discriminator, keep a plain wording whole, and add only what the corpus might."""
    run, drafts = contest.run, []
    usual = {
        three
        for each in flourishes
        for three in _runs(fold(each.around(Core((BLANK,), each.form)).reply), each.form)
    }
    moves = list(dict.fromkeys(core.move for core in plain if core.move and flourishes))
    with run.progress("writing", len(moves)) as bar:
        for move in moves:
            cores, asked, found = [core for core in plain if core.move is move], [], {}
            for flourish in run.random.choices(flourishes, k=contest.recipe.samples):
                if fitting := [core for core in cores if core.form == flourish.form]:
                    asked.append((flourish.form, flourish.around(run.random.choice(fitting))))
            asked = [(form, example) for form, example in asked if len(example.reply) <= MAX_REPLY_TOKENS]
            written = _sample(contest, examples, [example for _, example in asked]) if asked else []
            for (form, example), tokens in zip(asked, written, strict=True):
                if (added := _added(tokens, example.message)) and usual.issuperset(_runs(added, form)):
                    template = example.template if examples.architecture.templates else ((0, len(tokens)),)
                    found[added] = Draft(move, tokens, template, added)
            drafts += list(found.values())[:_SORTED_A_MOVE]
            bar.update()
    return drafts


def keep_wordings(drafts: Sequence[Draft], sorter: Sorter, check: str, language: str) -> list[Wording]:
    """Those that the sorter gives their own move back, and whose flourish it finds portable."""
    drafts = [
        each for each in drafts if can_say(each.tokens, check, language) and not _has_fact(each, language)
    ]
    sortings, chances = sorter.sort([each.tokens for each in drafts]), defaultdict(list)
    for draft, sorting in zip(drafts, sortings, strict=True):
        chances[draft.added].append(sorting.portable)
    portable = {added: fmean(each) for added, each in chances.items()}
    passed = [
        (draft, mood_of(sorting, check))
        for draft, sorting in zip(drafts, sortings, strict=True)
        if sorting.move is draft.move and min(sorting.portable, portable[draft.added]) >= _PORTABLE
    ]
    kept, used = [], Counter[object]()

    def rank(draft: Draft, mood: Mood) -> tuple[float, ...]:
        """One that suits any news comes first, and then the surest flourish that isn't worn out."""
        return used[draft.move], mood is not Mood.ANY, _WEAR * used[draft.added] - portable[draft.added]

    while passed:
        draft, mood = min(passed, key=lambda pair: rank(*pair))
        used.update([draft.move, draft.added])
        passed = [pair for pair in passed if pair[0] is not draft and used[pair[0].move] < _KEPT_A_MOVE]
        kept.append(wording_of(draft.move, draft.tokens, draft.template, Origin.GENERATOR, mood, language))
    return kept


@torch.no_grad()
def _sample(contest: Contest, examples: Examples, asked: Sequence[Example]) -> list[Words]:
    """A sentence for each example, or nothing where the discriminator refuses it."""
    batch, generator, judge = examples.collate(asked), contest.generator.eval(), contest.discriminator.eval()
    written = sample(generator, generator.encode(batch.messages), batch.plan, contest.recipe.top_words)[0]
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
        if tokens[start : start + len(core)] == core and len(wording(tokens)) > len(wording(core)):
            return (*tokens[:start], BLANK, *tokens[start + len(core) :])
    return ()


def _runs(added: Words, form: Form) -> set[tuple[object, ...]]:
    """Every three words in a row. A few hundred sentences teach the networks too little to go beyond them."""
    padded = ("", "", *added, "", "")
    return {(form, *padded[start : start + 3]) for start in range(len(added) + 2)}


def _has_fact(draft: Draft, language: str) -> bool:
    return any(is_fact(token, language, place == 0) for place, token in enumerate(draft.tokens))
