"""Training the matcher, and rating the nearest sentences to our messages for it to learn from.

python -m training.builtin.matching sheets FOLDER [--language zh]
python -m training.builtin.matching keep FOLDER [--language zh]     # once each sheet has its N.ratings
"""

import argparse
import json
import logging
from collections.abc import Sequence
from pathlib import Path
from random import Random

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional

from rasa_s2stemp.corpus.files import read_corpus, read_pairs
from rasa_s2stemp.models.encoder import PretrainedEncoder
from rasa_s2stemp.models.matcher import MATCHER
from rasa_s2stemp.models.reader import Reader
from rasa_s2stemp.text.pieces import words_of
from rasa_s2stemp.text.tokens import detokenize, fold, tokenize
from training.builtin.data import FOLDER, read_table
from training.builtin.sheets import read_sheets, write_sheets
from training.builtin.sorted_data import load_sorted
from training.builtin.states import read_all

logger = logging.getLogger(__name__)

# A meaning is the reader's estimate of these models' vector.
TEACHERS = {
    "en": "sentence-transformers/all-MiniLM-L6-v2",
    "zh": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
_SAMPLES = {"en": FOLDER.parent / "samples", "zh": FOLDER.parents[1] / "bot_example/zh/styles"}
_MESSAGES = {"en": 4000, "zh": 2000}
_NEAREST, _RANK, _STEPS, _HELD_OUT = 3, 16, 300, 0.15


def train_matcher(reader: Reader, checkpoint: Path, folder: Path) -> None:
    rows = read_table(FOLDER / f"matched/{reader.language}.tsv")
    messages, sentences, paired = (
        list(dict.fromkeys(filter(None, (row[key] for row in rows))))
        for key in ("message", "sentence", "pair")
    )
    texts = list(dict.fromkeys([*sentences, *messages, *paired, *_messages(reader.language)[:8000]]))
    words = [fold(tokenize(t) if n < len(sentences) else words_of(t)) for n, t in enumerate(texts)]
    gists = torch.cat(read_all(reader, words, checkpoint, gist_only=True)).float()
    centre, scale = gists.mean(0), gists.std(0).clamp(min=float(gists.std(0).median()))
    gists, place = (gists - centre) / scale, {text: number for number, text in enumerate(texts)}

    taught = torch.from_numpy(PretrainedEncoder(TEACHERS[reader.language]).encode(texts))
    layers = {"meaning": _ridge(gists, taught)}
    meanings = functional.normalize(layers["meaning"](gists)).detach()
    logger.info("Meanings are %.3f like the teacher's.", (meanings * taught).sum(1).mean())

    def column(key: str, some: Sequence[dict[str, str]]) -> Tensor:
        return torch.tensor([int(row[key]) if key == "rating" else place[row[key]] for row in some])

    alone, pairs = ([row for row in rows if bool(row["pair"]) == kind] for kind in (False, True))
    layers |= _fit_ratings(
        gists, meanings, *(column(key, alone) for key in ("message", "sentence", "rating"))
    )
    nearness = (meanings[column("message", pairs)] * meanings[column("pair", pairs)]).sum(1, keepdim=True)
    layers["pair"] = _logistic(nearness, column("rating", pairs))

    weights: dict[str, Tensor] = {}
    for name, layer in layers.items():
        weight, bias = layer.weight.detach(), layer.bias.detach()
        if layer.in_features == len(centre):
            weight, bias = weight / scale, bias - weight @ (centre / scale)
        weights |= {f"{name}.weight": weight.half().contiguous(), f"{name}.bias": bias}
    save_file(weights, folder / MATCHER)


def _ridge(inputs: Tensor, targets: Tensor) -> nn.Linear:
    layer = nn.Linear(inputs.shape[1], targets.shape[1])
    gram = inputs.T @ inputs + 0.01 * len(inputs) * torch.eye(inputs.shape[1])
    layer.weight.data, layer.bias.data = torch.linalg.solve(gram, inputs.T @ targets).T, targets.mean(0)
    return layer


def _fit_ratings(
    gists: Tensor, meanings: Tensor, message: Tensor, sentence: Tensor, ratings: Tensor
) -> dict[str, nn.Linear]:
    """The last layer is fitted to messages that the others never saw, so that its chances hold."""
    torch.manual_seed(0)
    need, offer, rating = nn.Linear(gists.shape[1], _RANK), nn.Linear(gists.shape[1], _RANK), nn.Linear(3, 2)
    nearness = (meanings[message] * meanings[sentence]).sum(1)
    held = (torch.rand(len(gists)) < _HELD_OUT)[message]

    def evidence(rows: Tensor, noise: float) -> Tensor:
        needs, offers = (
            layer(functional.dropout(gists[index[rows]], noise))
            for layer, index in ((need, message), (offer, sentence))
        )
        agreement = (needs[:, 1:] * offers[:, 1:]).sum(1) + offers[:, 0] + needs[:, 0]
        return torch.stack([nearness[rows], nearness[rows] ** 2, agreement], 1)

    for layer in (need, offer):
        layer.weight.data *= 0.1
    rating.weight.data, rating.bias.data = torch.tensor([[4.0, 0, 1], [4.0, 0, 0]]), torch.tensor([-2.0, 0])
    adam = torch.optim.Adam([*need.parameters(), *offer.parameters()], 5e-4, weight_decay=0.1)
    adam.add_param_group({"params": rating.bias, "lr": 2e-2, "weight_decay": 0})
    seen = (~held).nonzero()[:, 0]
    for step in range(_STEPS):
        adam.param_groups[0]["lr"] = 5e-4 * (1 - step / _STEPS)
        rows = seen[torch.randint(len(seen), (1024,))]
        adam.zero_grad()
        _loss(rating(evidence(rows, 0.3)), ratings[rows]).backward()
        adam.step()
    return {"need": need, "offer": offer, "rating": _logistic(evidence(held, 0).detach(), ratings[held])}


def _logistic(evidence: Tensor, ratings: Tensor) -> nn.Linear:
    layer = nn.Linear(evidence.shape[1], 2)
    optimiser = torch.optim.LBFGS(layer.parameters(), max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        value = _loss(layer(evidence), ratings)
        value.backward()
        return value

    optimiser.step(loss)
    best = layer(evidence)[:, 0].topk(len(ratings) // 10).indices
    logger.info(
        "Of %d ratings, %.0f%% are sensible, and %.0f%% of the surest tenth.",
        len(ratings),
        *(100 * (each > 0).float().mean() for each in (ratings, ratings[best])),
    )
    return layer


def _loss(logits: Tensor, ratings: Tensor) -> Tensor:
    wanted = torch.stack([ratings > 0, ratings > 1], 1).float()
    weights = torch.stack([torch.ones(len(ratings)), wanted[:, 0]], 1)
    return functional.binary_cross_entropy_with_logits(logits, wanted, weights)


def _messages(language: str) -> list[str]:
    rows = (
        row for path in sorted((FOLDER / "labelled" / language).glob("*.tsv")) for row in read_table(path)
    )
    found = sorted({row["message"] for row in rows if row["kind"] in ("good", "plain", "bad")})
    return [message for message in Random(0).sample(found, len(found)) if len(message) < 160]


def sheets(folder: Path, language: str) -> None:
    """Each message meets the nearest sentences of one corpus. Some also meet a near message's reply."""
    encode, samples = PretrainedEncoder(TEACHERS[language]).encode, _SAMPLES[language]
    corpora = {file.name: read_corpus(file) for file in samples.glob("*.txt")}
    for each in load_sorted(language):
        if each.file.startswith("bots") and each.move == "-":
            corpora.setdefault(each.file, []).append(
                detokenize([*each.before, *each.core, *each.after], language)
            )
    pairs = [pair for file in sorted(samples.glob("*.tsv")) for pair in read_pairs(file)]
    vectors, paired = {name: encode(each) for name, each in corpora.items()}, encode([m for m, _ in pairs])
    messages, random = _messages(language)[: _MESSAGES[language]], Random(0)
    chosen: dict[str, dict[str, str]] = {}
    for message, vector in zip(messages, encode(messages), strict=True):
        [name] = random.choices(list(corpora), [len(each) ** 0.5 for each in corpora.values()])
        chosen[message] = {corpora[name][row]: "" for row in (vectors[name] @ vector).argsort()[-_NEAREST:]}
    # The pairs' own messages have the nearest neighbours, which tell most about the top of the scale.
    asked = [
        *zip(messages[:1000], encode(messages[:1000]), strict=True),
        *zip(dict(pairs[::3]), encode([*dict(pairs[::3])]), strict=True),
    ]
    for message, vector in asked:
        other, reply = next(pairs[row] for row in (-paired @ vector).argsort() if pairs[row][0] != message)
        chosen.setdefault(message, {})[reply] = other
    write_sheets(folder, {message: list(replies) for message, replies in chosen.items()})
    (folder / "pairs.json").write_text(json.dumps(chosen), encoding="utf-8")


def keep(folder: Path, language: str) -> None:
    chosen = json.loads((folder / "pairs.json").read_bytes())
    rated = sorted(read_sheets(folder, "ratings").items())
    lines = [
        f"{message}\t{reply}\t{rating}\t{chosen[message][reply]}\n" for (message, reply), rating in rated
    ]
    (FOLDER / f"matched/{language}.tsv").write_text(
        "".join(["message\tsentence\trating\tpair\n", *lines]), "utf-8"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["sheets", "keep"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--language", choices=list(TEACHERS), default="en")
    args = parser.parse_args()
    {"sheets": sheets, "keep": keep}[args.step](args.folder, args.language)
