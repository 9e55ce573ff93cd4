"""The tuned reader's states of texts, on which the later heads learn."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from rasa_s2stemp.models.reader import Reader, on_all_cores

Words = tuple[str, ...]


def read_all(
    reader: Reader, texts: Sequence[Words], checkpoint: Path, gist_only: bool = False
) -> list[Tensor]:
    """Those that ``checkpoint`` has are not read again."""
    known: dict[Words, Tensor] = torch.load(checkpoint) if checkpoint.exists() else {}
    if fresh := [words for words in dict.fromkeys(texts) if words not in known]:

        def read(words: Words) -> Tensor:
            return torch.from_numpy(reader.states(words)[: 1 if gist_only else None]).bfloat16()

        known |= zip(fresh, on_all_cores(read, fresh), strict=True)
        torch.save(known, checkpoint)
    return [known[words] for words in texts]
