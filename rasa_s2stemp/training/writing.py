"""Stage 5: write wordings for the moves that the corpus lacks, and keep the few that pass every filter."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch

from rasa_s2stemp.models.batches import MessageWords
from rasa_s2stemp.models.moves import BLANK, Mood, Move, Origin, Slot, Wording
from rasa_s2stemp.models.sorter import Sorter
from rasa_s2stemp.models.templates import Template
from rasa_s2stemp.store.table import mood_of, wording_of
from rasa_s2stemp.text.checks import can_say
from rasa_s2stemp.text.tokens import MAX_REPLY_TOKENS, fold, wording
from rasa_s2stemp.text.vocabulary import END, PAD
from rasa_s2stemp.text.words import is_fact
from rasa_s2stemp.training.discriminator import Contest
from rasa_s2stemp.training.examples import Example, Examples
from rasa_s2stemp.training.rewording import Core, Flourish
from rasa_s2stemp.training.sampling import sample

_SORTED_A_MOVE, _KEPT_A_MOVE = 8, 3
_SURE = 0.9  # that a written wording is sound and has its move


class Draft(NamedTuple):
    move: Move
    tokens: tuple[str, ...]
    template: Template
    flourish: tuple[str, ...]


def write_drafts(
    contest: Contest, examples: Examples, flourishes: Sequence[Flourish], plain: Sequence[Core]
) -> Iterator[Draft]:
    """Sentences that keep a plain wording whole, add to it, and pass the discriminator."""
    run, by_move = (
        contest.run,
        {core.move: [c for c in plain if c.move is core.move] for core in plain if core.move},
    )
    with run.progress("writing", len(by_move)) as bar:
        for move, cores in by_move.items():
            asked = []
            for flourish in run.random.choices(flourishes, k=contest.recipe.samples) if flourishes else ():
                if fitting := [core for core in cores if core.form == flourish.form]:
                    asked.append(flourish.around(run.random.choice(fitting)))
            if asked := [each for each in asked if len(each.reply) <= MAX_REPLY_TOKENS]:
                drafts = {}
                for example, tokens in zip(asked, _sample(contest, examples, asked), strict=True):
                    if flourish_words := _added(tokens, example.message):
                        template = (
                            example.template if examples.architecture.templates else ((0, len(tokens)),)
                        )
                        drafts[flourish_words] = Draft(move, tokens, template, flourish_words)
                yield from list(drafts.values())[:_SORTED_A_MOVE]
            bar.update()


def keep_wordings(drafts: Sequence[Draft], sorter: Sorter, check: str, language: str) -> list[Wording]:
    """Those to which the sorter gives their own move back. It knows bad grammar and added assumptions as none."""
    drafts = [each for each in drafts if _is_sayable(each, check, language)]
    passed = [
        (draft, mood_of(sorting, check))
        for draft, sorting in zip(drafts, sorter.sort([each.tokens for each in drafts]), strict=True)
        if sorting.move is draft.move and sorting.sureness >= _SURE
    ]
    kept, used = [], Counter[object]()
    while passed:
        # A wording that suits any news comes first, and no flourish should be heard much more than the others.
        draft, mood = min(
            passed, key=lambda pair: (used[pair[0].move], pair[1] is not Mood.ANY, used[pair[0].flourish])
        )
        used.update([draft.move, draft.flourish])
        passed = [pair for pair in passed if pair[0] is not draft and used[pair[0].move] < _KEPT_A_MOVE]
        kept.append(wording_of(draft.move, draft.tokens, draft.template, Origin.GENERATOR, mood, language))
    return kept


@torch.no_grad()
def _sample(contest: Contest, examples: Examples, asked: Sequence[Example]) -> list[tuple[str, ...]]:
    """A sentence for each example, or nothing where the discriminator takes it for written."""
    batch, generator, judge = examples.collate(asked), contest.generator.eval(), contest.discriminator.eval()
    written = sample(generator, generator.encode(batch.messages), batch.plan, contest.recipe.top_words)[0]
    passes = judge(judge.read(batch.messages.words), written) > 0
    return [
        tuple(
            MessageWords(examples.vocabulary, example.message).decode([i for i in ids if i not in (PAD, END)])
        )
        if ok
        else ()
        for example, ids, ok in zip(asked, written.tolist(), passes.tolist(), strict=True)
    ]


def _added(tokens: Sequence[str], core: Sequence[str]) -> tuple[str, ...]:
    """The words around the core, with a blank in its place. None if the core is not whole, or stands alone."""
    tokens, core = fold(tokens), fold(core)
    for start in range(len(tokens)):
        if tokens[start : start + len(core)] == core and len(wording(tokens)) > len(wording(core)):
            return (*tokens[:start], BLANK, *tokens[start + len(core) :])
    return ()


def _is_sayable(draft: Draft, check: str, language: str) -> bool:
    blanks = sum(BLANK in token for token in draft.tokens) == (draft.move.slot is not Slot.NONE)
    invents = any(is_fact(token, language, place == 0) for place, token in enumerate(draft.tokens))
    return blanks and not invents and can_say(draft.tokens, check, language)
