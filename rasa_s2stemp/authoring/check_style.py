"""Checking one style's files before any training."""

from collections.abc import Iterator

from rasa_s2stemp.authoring.duplicates import near_duplicates
from rasa_s2stemp.authoring.findings import Finding
from rasa_s2stemp.config import StyleConfig
from rasa_s2stemp.corpus.corpus import ENOUGH_SENTENCES, Corpus
from rasa_s2stemp.corpus.entries import Entry
from rasa_s2stemp.errors import DataError, EncoderError
from rasa_s2stemp.models.reader import load_reader
from rasa_s2stemp.models.sorter import Sorter
from rasa_s2stemp.store.coverage import SELDOM_SAID, coverage, seldom_said
from rasa_s2stemp.store.table import Sentence, tabulate
from rasa_s2stemp.text.personal import has_personal_data
from rasa_s2stemp.text.tokens import detokenize

_MOST_SORTED = 3000  # Each takes a pass of the reader.


def check_style(config: StyleConfig) -> Iterator[Finding]:
    """The errors are exactly those that would stop training."""
    try:
        corpus = Corpus(config)
    except DataError as error:
        yield Finding("error", str(error))
        return
    count, pairs = len(corpus.sentences), len(corpus.pairs)
    language = "Chinese" if corpus.language == "zh" else "English"
    yield Finding("fact", f"Read {len(corpus.lines):,} corpus lines and {len(corpus.rows):,} rows of pairs.")
    yield Finding("fact", f"Training gets {count:,} distinct {language} sentences and {pairs:,} pairs.")
    faults = corpus.faults()
    if not faults and config.preset != "paper":
        yield from _moves(corpus)
    yield from _lines_to_mend(corpus)
    yield from (Finding("error", fault) for fault in faults)
    usable = count - len(corpus.out_of_style)
    if not faults and usable < ENOUGH_SENTENCES:
        yield Finding("warning", f"A good style needs about {ENOUGH_SENTENCES} sentences. It has {usable}.")


def _moves(corpus: Corpus) -> Iterator[Finding]:
    """What the corpus gives before the generator adds to it."""
    tokens, check, language = corpus.sentences[:_MOST_SORTED], corpus.config.check, corpus.language
    try:
        sortings = Sorter(load_reader(language)).sort(tokens)
    except EncoderError as error:
        yield Finding("error", str(error))
        return
    given = [Sentence(each, 1, ((0, len(each)),)) for each in tokens]
    sentences, wordings = tabulate(given, sortings, check, language)
    if len(tokens) < len(corpus.sentences):
        yield Finding("fact", f"The rest is of its first {_MOST_SORTED:,} sentences.")
    yield from (Finding("fact", line) for line in coverage(wordings, check, language))
    seldom = seldom_said(sentences, [pair.reply for pair in corpus.pairs])
    yield Finding("fact", f"{SELDOM_SAID}: {len(seldom):,}", [_entry(corpus, index) for index in seldom])


def _entry(corpus: Corpus, index: int, remark: str = "") -> Entry:
    return corpus.origins[index]._replace(
        cells=(detokenize(corpus.sentences[index], corpus.language) + remark,)
    )


def _lines_to_mend(corpus: Corpus) -> Iterator[Finding]:
    groups = {f"left out {what}": entries for what, entries in corpus.left_out.items()}
    never_said = f"sentences that fail the {corpus.config.check!r} check, and so are never said"
    groups[never_said] = [_entry(corpus, index) for index in corpus.out_of_style]
    groups["near-duplicates"] = [
        _entry(corpus, later, f"  (like {corpus.origins[earlier].place})")
        for later, earlier in near_duplicates(corpus.sentences, corpus.language).items()
    ]
    groups["lines that seem to hold personal data, which would be stored in the model"] = [
        entry for entry in (*corpus.lines, *corpus.rows) if any(map(has_personal_data, entry.cells))
    ]
    return (Finding("warning", f"{what}: {len(lines):,}", lines) for what, lines in groups.items() if lines)
