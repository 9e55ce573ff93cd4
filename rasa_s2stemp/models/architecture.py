"""The sizes and features of a style's networks. A stored style's manifest holds them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Architecture:
    """Every feature beyond the paper's model is off by default, and so when a manifest doesn't name it."""

    states: int  # K
    longest_segment: int  # D
    state_size: int  # d1
    prior_size: int  # d2 and d3 of the prior
    hidden_size: int  # d2 of the generator
    filters: int  # of each width, in the discriminator
    # Without templates the generator is plain Seq2Seq with attention, and ends its own sentences.
    templates: bool = True
    # The generator has word embeddings of its own, tied to its output, and is told an example's hints and
    # how many words the template has left. The discriminator compares its sentences feature by feature.
    informed: bool = False
    # The generator can copy words of the message.
    copying: bool = False

    @property
    def is_wide(self) -> bool:
        """Whether the time goes to matrix products and to moving large tables, not to small operations."""
        return self.prior_size >= 200
