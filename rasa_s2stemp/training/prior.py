"""Stage 1: fit the template prior to the sentences, and segment them all."""

from torch import Tensor

from rasa_s2stemp.models.batches import pad
from rasa_s2stemp.models.prior import Prior
from rasa_s2stemp.models.semimarkov import Template
from rasa_s2stemp.text.phrases import segment_starts
from rasa_s2stemp.text.vocabulary import Vocabulary
from rasa_s2stemp.training.data import Split, TrainingData
from rasa_s2stemp.training.loop import Run, chunks
from rasa_s2stemp.training.presets import Recipe


def train_prior(
    run: Run, recipe: Recipe, data: TrainingData, split: Split, vocabulary: Vocabulary
) -> tuple[Prior, list[Template]]:
    """The prior, and the template of each sentence."""
    prior = Prior(recipe.architecture, len(vocabulary)).to(run.device)
    words = [vocabulary.encode(sentence) for sentence in data.sentences]
    starts = [segment_starts(sentence, data.language, prior.longest) for sentence in data.sentences]

    def length(index: int) -> int:
        return len(words[index])

    def tensors(batch: list[int]) -> tuple[Tensor, Tensor]:
        return pad([words[i] for i in batch], run.device), pad([starts[i] for i in batch], run.device).bool()

    def total_loss(batch: list[int]) -> Tensor:
        return -prior.log_likelihood(*tensors(batch)).sum()

    held_out = chunks(sorted(split.held_sentences, key=length), recipe.prior.batch)
    run.fit(
        "prior",
        prior,
        recipe.prior,
        split.sentences,
        loss=lambda batch: total_loss(batch) / sum(map(length, batch)),
        held_out_loss=lambda: float(sum(map(total_loss, held_out)) / sum(map(length, split.held_sentences))),
        length=length,
    )

    templates: dict[int, Template] = {}
    # In alphabetical order, a batch shares many prefixes.
    order = sorted(range(len(words)), key=lambda index: (length(index), words[index]))
    with run.progress("templates", len(order)) as bar:
        for batch in chunks(order, 2 * recipe.prior.batch):
            templates.update(zip(batch, prior.segment(*tensors(batch)), strict=True))
            bar.update(len(batch))
    return prior, [templates[index] for index in range(len(words))]
