"""The words that the models know, each in the letter case in which the corpus usually writes it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from rasa_s2stemp.text.tokens import is_pronoun_i, is_stop, is_word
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

    def __contains__(self, token: object) -> bool:
        return str(token).lower() in self._ids

    def recase(self, tokens: Sequence[str]) -> tuple[str, ...]:
        """Give names typed in lower case their capitals, and mend slips such as "WHat".

        A dictionary word changes only beside another such word: "star wars", but not "the star".
        """
        usual = [self.forms[self._ids[t.lower()]] if t in self else t for t in tokens]
        named = [False, *(form != form.lower() and not is_pronoun_i(form) for form in usual), False]
        recased = []
        for position, (token, form) in enumerate(zip(tokens, usual, strict=True)):
            if token.islower():
                changes = not is_known(token) or named[position] or named[position + 2]
            else:
                changes = token[:2].isupper() and token[2:].islower() and is_known(token) and len(token) > 3
            recased.append(form if changes else token)
        return tuple(recased)

    def encode(self, tokens: Iterable[str]) -> list[int]:
        return [self._ids.get(token.lower(), UNKNOWN) for token in tokens]
