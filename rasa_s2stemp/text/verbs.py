"""The forms of English verbs."""

from functools import lru_cache
from typing import NamedTuple


class Verb(NamedTuple):
    base: str
    past: str
    participle: str
    gerund: str
    third: str  # as in "she writes"


@lru_cache(maxsize=65536)
def verb_of(word: str) -> Verb | None:
    """The likeliest verb that has this lower-case word among its forms."""
    import lemminflect

    for base in lemminflect.getAllLemmas(word, "VERB").get("VERB", ()):
        forms = {tag: found[0] for tag, found in lemminflect.getAllInflections(base, "VERB").items()}
        if forms.keys() >= {"VBD", "VBG", "VBZ"}:
            return Verb(base, forms["VBD"], forms.get("VBN", forms["VBD"]), forms["VBG"], forms["VBZ"])
    return None
