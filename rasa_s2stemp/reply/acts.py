"""What a reply does: asks how someone feels, wishes them luck, takes it that something went wrong.

Some acts suit far more messages than others.
"""

import re
from collections.abc import Sequence

from rasa_s2stemp.text.tokens import fold

_WORDS = {
    "trouble": (
        r"wrong|without|manage\w*|fix\w*|repair\w*|another|instead|all right|cop(?:e|ing)|bother\w*|damaged"
        r"|matter|problem|trouble|better|happen(?:ed|ing)?|affect|help|late|worr\w+|caused?|avoid|normal|soon",
        "怎么办|办法|补救|原因|问题|影响|还好|好些|修|着急|严重|要紧|怎么回事|怎么会|怎么[了啦]",
    ),
    "feeling": (
        r"feel|feeling|excited|nervous|pleased|happy with|proud|looking forward|ready",
        "感觉|心情|紧张|期待|满意|感受",
    ),
    "liking": (r"do you like|like (?:about|most|best)|favou?rite|enjoy\w* [^!]+\?|prefer|fan", "喜欢|有意思"),
    "progress": (
        r"going \?|coming along|getting on|finding|left|so far|how far",
        "得怎么样|进展|顺利吗|多少",
    ),
    "outcome": (r"how (?:did|was|were)|did you (?:think|enjoy|like)|went|enjoyed", "后来|结果|效果|做到"),
    "plan": (r"will|plans?|planning|planned|next|going to", "打算|准备|计划|安排"),
    "habit": (r"often|usually|always|ever|before", "平时|经常|一直|一般|多久"),
    "reason": (r"why|what made|what makes", "为什么|怎么想到|为啥"),
    "more": (r"tell me|do you mean|really \?|how so|is that so", "说说|聊聊|讲讲|真的吗|是吗"),
    "congratulation": (r"congratulations|congrats|well done|news|achievement", "恭喜|祝贺|了不起|消息|为你"),
    "wish": (r"luck|hope|wishes|^enjoy|have (?:fun|an?)", "祝(?!贺)|希望|加油|愿你"),
    "appraisal": (r"sounds?|^that's|^that is|^what a", "听起来|听着|真不错|真好|太棒|太好"),
}
_ACTS = {name: (re.compile(rf"\b(?:{en})(?!\w)"), re.compile(zh)) for name, (en, zh) in _WORDS.items()}


def acts(reply: Sequence[str], language: str) -> dict[str, float]:
    chinese = language == "zh"
    text = ("" if chinese else " ").join(fold(reply))
    return {f"act_{name}": float(bool(patterns[chinese].search(text))) for name, patterns in _ACTS.items()}
