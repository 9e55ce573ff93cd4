"""``preset: paper``: in place of choosing, the generator writes a reply along one random template."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import torch

from rasa_s2stemp.models.batches import Messages, MessageWords, Plan
from rasa_s2stemp.models.matcher import load_matcher
from rasa_s2stemp.models.moves import Origin, Wording
from rasa_s2stemp.models.reader import Reader
from rasa_s2stemp.models.reading import Reading
from rasa_s2stemp.models.search import beam_search
from rasa_s2stemp.models.templates import TemplatePool, segments_of
from rasa_s2stemp.reply.choose import Choice
from rasa_s2stemp.store.manifest import Manifest
from rasa_s2stemp.store.networks import Networks
from rasa_s2stemp.store.table import Table, own_move
from rasa_s2stemp.text.checks import can_say, is_delicate
from rasa_s2stemp.text.tokens import bare_words, detokenize, tokenize
from rasa_s2stemp.text.vocabulary import CONTROL_TOKENS

_BEAM = 5


class PaperDecoder:
    def __init__(self, folder: Path, manifest: Manifest, table: Table, reader: Reader) -> None:
        self._vocabulary, prior, self._generator, _ = Networks.load(folder)
        self._manifest, self._reader = manifest, reader
        self._seed = manifest.training and manifest.training.seed
        self._pool = TemplatePool((sentence.template for sentence in table.sentences), prior.longest)
        self._said = {bare_words(sentence.tokens): sentence for sentence in table.sentences}

    def wordings(self) -> list[Wording]:
        """What it writes can't be listed."""
        return []

    @torch.inference_mode()
    def choices(self, message: str, reading: Reading) -> Iterator[Choice]:
        """The beam's best, if it is a sentence of the style. The message seeds the draw."""
        generator, language, tokens = self._generator, self._manifest.language, tokenize(message)
        words = MessageWords(self._vocabulary, tokens)
        template = self._pool.sample(Random(f"{self._seed} {tuple(tokens)}"))
        memory = generator.encode(Messages(torch.tensor([words.ids]), torch.empty(0)))
        offered = generator.choices(len(CONTROL_TOKENS), generator.word_count)
        [[(ids, _), *_]] = beam_search(generator, memory, Plan.of([template]), offered, _BEAM)
        reply = tuple(words.decode(ids))
        # A template of random length seldom ends on the stop, so a sentence is known by its words.
        if said := self._said.get(bare_words(reply)):
            reply, template = said.tokens, said.template
        allowed = said or "generated" in self._manifest.reply.sources
        if allowed and can_say(reply, self._manifest.check, language) and not is_delicate(reply):
            matcher, text = load_matcher(self._reader.tuned), detokenize(reply, language)
            [(sensible, specific)] = matcher.rate(
                reading.gist, matcher.offer(self._reader.states(reply)[0])[None]
            ).tolist()
            segments = segments_of(reply, template, language)
            yield Choice(
                sensible, specific, [Wording(own_move(reply), text, Origin.GENERATOR, segments=segments)]
            )
