"""Small untrained networks, in each form that the generator takes."""

import torch

from rasa_s2stemp.models.architecture import Architecture
from rasa_s2stemp.models.batches import Messages, pad
from rasa_s2stemp.models.generator import Generator

WORDS = 8
FORMS = {
    "paper": {},
    "default": {"informed": True, "copying": True},
}


def architecture(form):
    return Architecture(3, 3, 4, 5, 6, 4, **FORMS[form])


def generator(form):
    torch.manual_seed(1)
    return Generator(architecture(form), WORDS, vector_size=3).eval()


def messages(*rows):
    return Messages(pad(rows), torch.stack([torch.tensor([1.0, row[0], -1]) / 5 for row in rows]))
