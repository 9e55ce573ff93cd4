"""Checking one style's files before any training."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rasa_s2stemp.authoring.duplicates import near_duplicates
from rasa_s2stemp.authoring.findings import Finding
from rasa_s2stemp.config import StyleConfig
from rasa_s2stemp.corpus.corpus import Corpus
from rasa_s2stemp.corpus.entries import Entry
from rasa_s2stemp.errors import DataError
from rasa_s2stemp.text.personal import has_personal_data
from rasa_s2stemp.text.tokens import detokenize, tokenize, wording
from rasa_s2stemp.text.words import is_content

ENOUGH_SENTENCES = 1000
_MISSING_WORDS = 8


def check_style(config: StyleConfig, user_messages: Sequence[str] = ()) -> Iterator[Finding]:
    """The errors are exactly those that would stop training. ``user_messages``: the bot's NLU examples."""
    try:
        corpus = Corpus(config)
    except DataError as error:
        yield Finding("error", str(error))
        return
    count, pairs = len(corpus.sentences), len(corpus.pairs)
    language = "Chinese" if corpus.language == "zh" else "English"
    yield Finding("fact", f"Read {len(corpus.lines):,} corpus lines and {len(corpus.rows):,} rows of pairs.")
    yield Finding("fact", f"Training gets {count:,} distinct {language} sentences and {pairs:,} pairs.")
    if count:
        yield from _coverage(corpus, user_messages)
    yield from _lines_to_mend(corpus)

    faults = corpus.faults()
    yield from (Finding("error", fault) for fault in faults)
    usable = count - len(corpus.out_of_style)
    if not faults and usable < ENOUGH_SENTENCES:
        yield Finding(
            "warning",
            f"{usable:,} sentences in the style are enough to train, but it will often decline. "
            f"Good replies need about {ENOUGH_SENTENCES:,}.",
        )


def _coverage(corpus: Corpus, user_messages: Sequence[str]) -> Iterator[Finding]:
    words = Counter(word for tokens in corpus.sentences for word in wording(tokens))
    # Good-Turing: new text has unknown words about as often as this text has words that occur once.
    expected = 1 - sum(count == 1 for count in words.values()) / words.total()
    yield Finding(
        "fact", f"Its {len(words):,} words would cover about {expected:.0%} of more sentences like these."
    )
    known = words.keys() | {word for pair in corpus.pairs for word in wording(pair.message)}
    said = Counter(word for message in user_messages for word in wording(tokenize(message)))
    if said:
        covered = sum(count for word, count in said.items() if word in known) / said.total()
        missing = [w for w, _ in said.most_common() if w not in known and w.isalpha() and is_content(w)]
        examples = f" Most missed: {', '.join(missing[:_MISSING_WORDS])}." if missing else ""
        yield Finding("fact", f"It knows {covered:.0%} of the words in the bot's NLU examples.{examples}")


def _lines_to_mend(corpus: Corpus) -> Iterator[Finding]:
    def sentence(index: int, remark: str = "") -> Entry:
        text = detokenize(corpus.sentences[index], corpus.language)
        return corpus.origins[index]._replace(cells=(text + remark,))

    groups = {f"left out {what}": entries for what, entries in corpus.left_out.items()}
    check = corpus.config.check
    groups[f"sentences that fail the {check!r} check, and so are never said"] = [
        sentence(index) for index in corpus.out_of_style
    ]
    groups["near-duplicates"] = [
        sentence(later, f"  (like {corpus.origins[earlier].place})")
        for later, earlier in near_duplicates(corpus.sentences, corpus.language).items()
    ]
    groups["lines that seem to hold personal data, which would be stored in the model"] = [
        entry for entry in (*corpus.lines, *corpus.rows) if any(map(has_personal_data, entry.cells))
    ]
    for what, entries in groups.items():
        if entries:
            yield Finding("warning", f"{what}: {len(entries):,}", entries)
