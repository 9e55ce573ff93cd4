"""The loss of each stage, for small untrained networks on any device."""

from functools import partial

import torch

from rasa_s2stemp.models.batches import Messages, Plan, pad
from rasa_s2stemp.models.prior import Prior
from rasa_s2stemp.training.adversarial import Tuner
from rasa_s2stemp.training.examples import Batch
from rasa_s2stemp.training.likelihood import word_loss
from rasa_s2stemp.training.prior import Sentences, token_loss
from tests.models import networks
from tests.training import brief

STAGES = ("prior", "wide prior", "generator", "discriminator", "adversarial")


def loss_of(stage, form, device, segments=2):
    """The network that the stage trains, and a function that computes its loss on one batch."""
    gan = brief.untrained_gan(form, device)
    device = gan.run.device
    replies, templates = [[4, 5] * segments, [7, 6]], [((1, 1), (0, 1)) * segments, ((2, 2),)]
    if stage.endswith("prior"):
        prior = Prior(networks.architecture(form), networks.WORDS).to(device)
        prior.wide = stage == "wide prior"
        sentences = Sentences(replies, [[True] * len(reply) for reply in replies])
        return prior, partial(token_loss, gan.run, prior, sentences, [0, 1])
    messages = Messages(*(part.to(device) for part in networks.messages([4, networks.WORDS, 5], [6])))
    batch = Batch(messages, pad(replies, device), Plan.of(templates, device))

    def likelihood():
        with gan.run.halved():
            return word_loss(gan.generator.train(), [batch])

    return {
        "generator": (gan.generator, likelihood),
        "discriminator": (gan.discriminator, partial(gan.shared_discriminator_loss, batch)),
        "adversarial": (gan.generator, partial(Tuner(gan).policy_loss, batch)),
    }[stage]


def gradient(network, loss):
    loss().backward()
    return torch.cat([weight.grad.flatten() for weight in network.parameters() if weight.requires_grad])
