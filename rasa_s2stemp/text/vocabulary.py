"""The words that the models know, each in the letter case in which the corpus usually writes it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from rasa_s2stemp.text.tokens import is_stop, is_word
from rasa_s2stemp.text.words import is_known

PAD, UNKNOWN, START, END = range(4)
# The tokeniser cuts these apart, so no text can produce one.
CONTROL_TOKENS = ("<pad>", "<unk>", "<s>", "</s>")


class Vocabulary:
    """Ids run from the commonest word to the rarest, after the control tokens."""

    def __init__(self, forms: Sequence[str]) -> None:
        self.forms = tuple(forms)
        self._ids = {form.lower(): index for index, form in enumerate(self.forms)}

    @classmethod
    def build(cls, sentences: Iterable[Sequence[str]], size: int) -> "Vocabulary":
        counts: Counter[str] = Counter()
        inside: defaultdict[str, Counter[str]] = defaultdict(Counter)
        opening: dict[str, str] = {}
        for sentence in sentences:
            first = True
            for token in sentence:
                counts[token.lower()] += 1
                if first:
                    opening.setdefault(token.lower(), token)
                else:
                    inside[token.lower()][token] += 1
                first = is_stop(token) or (first and not is_word(token))

        def form(word: str) -> str:
            # A sentence's first word has a capital anyway, so it says nothing about the word.
            if word in inside:
                return inside[word].most_common(1)[0][0]
            return word if is_known(word) else opening[word]

        return cls([*CONTROL_TOKENS, *(form(word) for word, _ in counts.most_common(size))])

    def __len__(self) -> int:
        return len(self.forms)

    def __contains__(self, token: str) -> bool:
        return token.lower() in self._ids

    def encode(self, tokens: Iterable[str]) -> list[int]:
        return [self._ids.get(token.lower(), UNKNOWN) for token in tokens]
