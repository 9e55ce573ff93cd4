"""A trained style, in memory and in its folder. docs/architecture.md describes the format."""

import json
from dataclasses import dataclass, fields, replace
from pathlib import Path

import safetensors.torch
from safetensors import SafetensorError  # type: ignore[attr-defined]
from torch import Tensor

from rasa_s2stemp.errors import EncoderError, ModelError
from rasa_s2stemp.models.discriminator import Discriminator
from rasa_s2stemp.models.encoder import Encoder, HashedEncoder, PretrainedEncoder, load_encoder
from rasa_s2stemp.models.generator import Generator
from rasa_s2stemp.models.meaning import Meaning
from rasa_s2stemp.models.prior import Prior
from rasa_s2stemp.models.semimarkov import Template
from rasa_s2stemp.store.folders import replacing, style_folder
from rasa_s2stemp.store.manifest import Manifest, write_manifest
from rasa_s2stemp.text.vocabulary import Vocabulary

_NETWORKS = ("prior", "generator", "discriminator")


@dataclass(frozen=True)
class Style:
    manifest: Manifest
    vocabulary: Vocabulary
    sentences: list[tuple[str, ...]]  # every distinct training sentence, as written
    counts: list[int]  # how often each was given
    templates: list[Template]  # the Viterbi segmentation of each
    phrases: list[str]  # the nouns that fill the frames, in lower case
    encoder: Encoder
    meaning: Meaning
    prior: Prior
    generator: Generator
    discriminator: Discriminator

    def save(self, model: Path) -> Path:
        """Write the style into a model folder, in place of any of the same name."""
        tensors = {
            f"{network}.{key}": tensor
            for network in _NETWORKS
            for key, tensor in getattr(self, network).state_dict().items()
        }
        for part in fields(Meaning):
            tensor = getattr(self.meaning, part.name)
            tensors[f"meaning.{part.name}"] = tensor.half() if tensor.is_floating_point() else tensor
        text = {
            "vocabulary": self.vocabulary.forms,
            "sentences": self.sentences,
            "counts": self.counts,
            "templates": self.templates,
            "phrases": self.phrases,
        }
        destination = style_folder(model, self.manifest.name)
        with replacing(destination) as folder:
            weights = safetensors.torch.save({key: value.contiguous() for key, value in tensors.items()})
            (folder / "weights.safetensors").write_bytes(weights)
            (folder / "text.json").write_text(
                json.dumps(text, ensure_ascii=False, separators=(",", ":")), encoding="utf-8"
            )
            if self.manifest.encoder.bundled and isinstance(self.encoder, PretrainedEncoder):
                try:
                    self.encoder.save(folder / "encoder")
                except SafetensorError as error:  # its name for a full disk
                    raise OSError(str(error)) from error
            write_manifest(self.manifest, folder)
        return destination

    @classmethod
    def load(cls, folder: Path) -> "Style":
        """Read a style onto the CPU. The folder may be deleted afterwards."""
        style = cls.without_encoder(folder)
        record = style.manifest.encoder
        if record.bundled and record.name != "none":
            encoder = load_encoder(str(folder / "encoder"))
        else:
            encoder = load_encoder(record.name, record.revision)
        if encoder.encode(["a"]).shape[1] != style.meaning.words.shape[1]:
            raise EncoderError(f"The encoder {record.name!r} isn't the one that the style was trained with.")
        return replace(style, encoder=encoder)

    @classmethod
    def without_encoder(cls, folder: Path) -> "Style":
        """Read and check the style's own files. The result can't reply."""
        manifest = Manifest.read(folder)
        try:
            text = json.loads((folder / "text.json").read_bytes())
            tensors = safetensors.torch.load((folder / "weights.safetensors").read_bytes())
            vocabulary = Vocabulary(text["vocabulary"])
            parts = {part.name: tensors[f"meaning.{part.name}"] for part in fields(Meaning)}
            meaning = Meaning(**{k: v.float() if v.is_floating_point() else v for k, v in parts.items()})
            architecture, words = manifest.architecture, len(vocabulary)
            prior = Prior(architecture, words)
            generator = Generator(architecture, words, meaning.words.shape[1])
            discriminator = Discriminator(architecture, words)
            for name, network in zip(_NETWORKS, (prior, generator, discriminator), strict=True):
                network.load_state_dict(_under(name, tensors))
                network.eval()
            sentences = [tuple(sentence) for sentence in text["sentences"]]
            templates = [tuple(map(tuple, template)) for template in text["templates"]]
            counts, phrases = text["counts"], text["phrases"]
            sizes = {len(sentences), len(templates), len(counts), len(meaning.sentences)}
            if len(sizes) > 1 or len(phrases) != len(meaning.phrases):
                raise ValueError("its files don't belong together")
        except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
            cause = " ".join(str(error).split())[:200]
            raise ModelError(f"The style {manifest.name!r} is damaged ({cause}). Train it again.") from error
        return cls(
            *(manifest, vocabulary, sentences, counts, templates, phrases, HashedEncoder(), meaning),
            *(prior, generator, discriminator),
        )


def _under(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {key.partition(".")[2]: value for key, value in tensors.items() if key.startswith(f"{prefix}.")}
