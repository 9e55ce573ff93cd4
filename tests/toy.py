"""A toy task: each reply names the thing that its message names."""

from itertools import product

THINGS = (
    "budget seminar thesis lecture report garden concert workshop project exam poster library "
    "holiday interview kitchen proposal"
).split()
OPENINGS = [
    "I am working on the {}",
    "we talked about the {} at lunch",
    "my friend asked about the {}",
    "the {} is on my mind",
]
PATTERNS = {
    "question": ["How is the {} going?", "Who is helping with the {}?", "What do you enjoy about the {}?"],
    "positive": ["The {} sounds wonderful!", "Good luck with the {}!", "I hope you enjoy the {}."],
}
MESSAGES = [f"I spent a lovely weekend on the {thing}" for thing in THINGS]


def sentences(style):
    return [pattern.format(thing) for thing, pattern in product(THINGS, PATTERNS[style])]


def pairs(style):
    return [
        (opening.format(thing), pattern.format(thing))
        for thing, opening, pattern in product(THINGS, OPENINGS, PATTERNS[style])
    ]


def write(folder, style):
    """Write the style's files, and return its settings."""
    folder.mkdir(parents=True, exist_ok=True)
    corpus, table = folder / f"{style}.txt", folder / f"{style}.tsv"
    corpus.write_text("\n".join(sentences(style)) + "\n", encoding="utf-8")
    rows = [("message", "response"), *pairs(style)]
    table.write_text("".join(f"{message}\t{reply}\n" for message, reply in rows), encoding="utf-8")
    return {"corpus": str(corpus), "pairs": str(table), "preset": "tiny", "threshold": 0}
