"""Checking one style's files before any training."""

from collections.abc import Iterator

from rasa_s2stemp.authoring.duplicates import near_duplicates
from rasa_s2stemp.authoring.findings import Finding
from rasa_s2stemp.config import StyleConfig
from rasa_s2stemp.corpus.corpus import ENOUGH_SENTENCES, Corpus
from rasa_s2stemp.corpus.entries import Entry
from rasa_s2stemp.errors import DataError
from rasa_s2stemp.text.personal import has_personal_data
from rasa_s2stemp.text.tokens import detokenize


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
    yield from _lines_to_mend(corpus)

    faults = corpus.faults()
    yield from (Finding("error", fault) for fault in faults)
    usable = count - len(corpus.out_of_style)
    if not faults and usable < ENOUGH_SENTENCES:
        yield Finding("warning", f"A good style needs about {ENOUGH_SENTENCES} sentences. It has {usable}.")


def _lines_to_mend(corpus: Corpus) -> Iterator[Finding]:
    def sentence(index: int, remark: str = "") -> Entry:
        text = detokenize(corpus.sentences[index], corpus.language)
        return corpus.origins[index]._replace(cells=(text + remark,))

    groups = {f"left out {what}": entries for what, entries in corpus.left_out.items()}
    never_said = f"sentences that fail the {corpus.config.check!r} check, and so are never said"
    groups[never_said] = list(map(sentence, corpus.out_of_style))
    groups["near-duplicates"] = [
        sentence(later, f"  (like {corpus.origins[earlier].place})")
        for later, earlier in near_duplicates(corpus.sentences, corpus.language).items()
    ]
    groups["lines that seem to hold personal data, which would be stored in the model"] = [
        entry for entry in (*corpus.lines, *corpus.rows) if any(map(has_personal_data, entry.cells))
    ]
    return (Finding("warning", f"{what}: {len(lines):,}", lines) for what, lines in groups.items() if lines)
