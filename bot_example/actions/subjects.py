"""Finding, in plain text, the words that say what a booking is about."""

import re

LONGEST = 200
# Kinds of meeting that need no other subject.
OCCASIONS = (
    "catch[- ]?up|1:1|1-2-1|(?:one|1)[- ](?:to|on)[- ](?:one|1)|check-?in|stand-?up|sync|retro|interview|"
    "review|appraisal|supervision|tutorial|kick-?off|workshop|demo|brainstorm|debrief|handover|follow-?up|session"
)
# What people keep time for alone.
PERSONAL = (
    "(?:focus|prep|thinking) time|deep work|out of (?:the )?office|day off|annual leave|"
    "working from home|wfh|gym|school run|lunch break|(?:dentist|doctor)(?:['’]?s)?(?: appointment)?"
)
_MEALS = "lunch|coffee|dinner|drinks|breakfast"
_CALL = r"(?!(?:quick|short|brief|new|phone|video|zoom|teams|conference|min\w*|hour)\b)[a-z]+ call"
_KIND = re.compile(
    r"\b(?:it['’]?s|(?:it|this) is|make it|should be|meant|no,)(?: just| actually| really)? (?:an?|our) "
    rf"((?:(?!min|hour)[a-z]+ )?(?:{OCCASIONS}|{_MEALS})|{_CALL})(?= ?[,.;!]| (?:not|with|instead)\b|$)",
    re.I,
)
_OCCASION = re.compile(
    rf"\b(?:an?|our|my) (?:quick |short |brief )?((?:(?!min|hour)[a-z]+ )?(?:{OCCASIONS})|{_CALL})\b"
    rf"|\b((?:{OCCASIONS})\b(?! the| our| my)|team (?:{_MEALS})|(?:{PERSONAL})\b(?! (?-i:[A-Z])(?!\w+day))"
    rf"|(?<!after )(?<!before )(?:{_MEALS})(?= with| meeting))",
    re.I,
)
_IS_OCCASION = re.compile(
    rf"(?:an? )?((?!(?:the|my|our|his|her|their|your) )(?:\S+ ){{0,2}}"
    rf"(?:{OCCASIONS}|{_MEALS}|chat|call|meeting|appointment)(?: about .+)?)",
    re.I,
)
CLAUSE_END = re.compile(r"[,;!?]|\.(?= )| [-–—] | (?=(?:and|but) (?:make|add|invite|can|it|let|please)\b)")
_NAMING = re.compile(
    r"\b(?:(?:it|this|that|meeting)(?:['’]?s| is| was| should be|['’]ll be| will be)"
    r"(?: (?:actually|really|just|meant to be|supposed to be))? (?:about|called|to discuss)"
    r"|(?:subject|topic|title)(?::|(?:['’]s| is| as|(?: back)? to| should (?:be|say|read))"
    r"(?: actually| just)?)"
    r"|(?:call|name|label|title|rename) (?:it|that)(?: to| as)?|make it about"
    r"|is (?:actually|really) about|put it down as) "
    r"(?!off\b|wrong|not\b|an hour|half\b|\d+ ?(?:min|hour|people)|to\b|as\b)",
    re.I,
)
_NAME_END = re.compile(rf"{CLAUSE_END.pattern}| (?:not|instead|rather than)\b|$")
_SMALL_WORDS = re.compile(
    r"\b(?:oh|no|nope|hm+|um|er|ah|ugh|oops|right|so|ok|okay|well|hang|hold|on|and|but|with|at|in|for|to|an?|"
    r"the|it|its|that|s|is|be|should|please|yes|yeah|then|though|just|maybe|thanks|great|fine|perfect|i|mean|"
    r"meant|actually|wait|sorry|instead|make|change|not|too|as|also|add|invite|can|we|new|another|quick|again|same)\b",
    re.I,
)
_SENTENCE = re.compile(
    r"\?|\b(?:i|me|you|he|she|they)\b|(?:^|[,.] |\b(?:first|wait|actually|please|also|just) )"
    r"(?:what|when|where|who|which|how(?! to)|is|are|can|could|do|let|book|order|send|show|list|tell|"
    r"cancel|delete|remove|move|push|add|invite|make|export|set|get)s?\b",
    re.I,
)


def named(text: str) -> tuple[int, int] | None:
    """Where the subject is in "call it X", "it's about X, not Y" or "it's a 1:1"."""
    for naming in _NAMING.finditer(text):
        end = _NAME_END.search(text, naming.end())
        if end and has_content(text[naming.end() : end.start()]):
            return naming.end(), end.start()
    kind = _KIND.search(text)
    return kind.span(1) if kind else None


def occasion_in(text: str) -> str | None:
    """As in "book a catch-up" or "lunch with Ben"."""
    match = _OCCASION.search(text)
    return (match[1] or match[2]).replace("catch up", "catch-up") if match else None


def as_occasion(title: str) -> str | None:
    """The title with no article, if it can stand in for the word "meeting", as "budget review" can."""
    match = _IS_OCCASION.fullmatch(title)
    return match[1] if match else None


def has_content(text: str) -> bool:
    return re.search(r"[^\W_]", _SMALL_WORDS.sub("", text)) is not None


def is_phrase(text: str) -> bool:
    """As "travel to Rome" is, and a question, an order or a remark about someone is not."""
    return not _SENTENCE.search(text.strip())


def tidy(title: str) -> str:
    title = " ".join(title.split()).rstrip(".,;!- ")
    title = re.sub(r"^re:? |(?:,? (?:please|thanks|then|instead|actually))+$", "", title)
    return re.sub(r"""^["“'‘](.*)["”'’]$""", r"\1", title)[:LONGEST]
