"""A voice's style, and the same with one network taken away."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from unittest import mock

from rasa_s2stemp.config import parse_style
from rasa_s2stemp.models.moves import Origin
from rasa_s2stemp.reply.load import load_style
from rasa_s2stemp.reply.style import Style
from rasa_s2stemp.store.manifest import read_manifest
from rasa_s2stemp.store.style import read_sorted_table, store_style, write_table
from rasa_s2stemp.training import stages, writing
from rasa_s2stemp.training.data import load_data
from rasa_s2stemp.training.examples import Example
from rasa_s2stemp.training.presets import RECIPES
from rasa_s2stemp.training.style import train_style

HERE = Path(__file__).parent
WHOLE, CORPUS_ALONE = "whole", "corpus-alone"
VARIANTS = (WHOLE, CORPUS_ALONE, "no-prior", "no-generator", "no-adversarial")


def style_of(voice: str, variant: str, models: Path) -> Style:
    """With no pairs and no built-in wordings. It is trained into ``models`` if it isn't there."""
    folder = models / voice / variant / "question"
    if not folder.exists():
        if variant == CORPUS_ALONE:
            style_of(voice, WHOLE, models)
            _strip(models / voice / WHOLE / "question", folder.parent)
        else:
            _train(voice, variant, folder.parent)
    return load_style(folder)


def _strip(whole: Path, model: Path) -> None:
    manifest = read_manifest(whole)
    table, vectors = read_sorted_table(whole, manifest)
    kept = [each for each in table.wordings if each.origin is Origin.CORPUS]
    write_table(replace(table, wordings=kept), vectors, store_style(manifest, model, whole))


def _train(voice: str, variant: str, model: Path) -> None:
    config, recipe = parse_style("question", {"corpus": HERE / f"{voice}.txt"}), RECIPES["default"]
    with ExitStack() as stack:
        if variant == "no-prior":
            recipe = replace(recipe, architecture=replace(recipe.architecture, templates=False))
        if variant in ("no-adversarial", "no-generator"):
            stack.enter_context(mock.patch.object(stages, "train_adversarially"))
        if variant == "no-generator":
            stack.enter_context(mock.patch.object(stages, "train_likelihood"))
            stack.enter_context(mock.patch.object(stages, "train_discriminator"))
            stack.enter_context(mock.patch.object(writing, "_sample", _paste))
        train_style(config, load_data(config), recipe).save(model)


def _paste(_: object, __: object, asked: Sequence[Example]) -> list[tuple[str, ...]]:
    """A corpus sentence's own words around the plain wording."""
    return [tuple(example.reply) for example in asked]
