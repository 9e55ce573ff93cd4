"""Small model-written corpora, each of sentences that any good sorter would sort alike."""

# Each sentence, and the built-in move that it makes.
PLAIN = {
    "What happened next?": "next",
    "How did it go?": "went",
    "How did that make you feel?": "felt",
    "Are you going to celebrate?": "will_celebrate",
    "Has that happened before?": "before",
    "What are you going to do about it?": "will_do",
    "Did you manage to sort it out?": "sorted",
    "When do you start?": "start",
}
WITH_A_SLOT = {
    "What was the best part of the trip?": "best_of",
    "How have you been preparing for the exam?": "prepare_for",
    "How are you feeling about the move?": "feel_about",
    "What made you decide to learn French?": "decide",
}
CHEERFUL = ["Ooh, what happened?", "Ooh, how exciting, how did they react?"]
# Sentences that make no built-in move, each with a message that is on its subject.
OWN = {
    "Is the VPN back up?": "The VPN was down all morning",
    "Did the toner cartridge fit the printer?": "I put a new toner cartridge in the printer",
    "Does your sourdough starter bubble after feeding?": "I have been feeding my sourdough starter",
    "Were the tomatoes grown in a greenhouse?": "I picked my first tomatoes today",
    "Do the bees prefer lavender or clover?": "I started keeping bees this spring",
}
# Nothing but the pair ties each reply to its message.
PAIRS = {
    "I painted the garden fence on Saturday": "Shall we put it in the newsletter?",
    "my chess club has found a bigger hall": "Should the front desk hear about this?",
}
QUESTIONS = [*PLAIN, *WITH_A_SLOT, *CHEERFUL, *OWN, *PAIRS.values()]

_ASKED = [
    "what happened next",
    "how it went",
    "how that made you feel",
    "whether you celebrated",
    "what the best part was",
    "whether it was a surprise",
    "how they reacted",
    "whether you would do it again",
    "what you did then",
    "how you managed it",
    "when you start",
    "whether that has happened before",
]
OPENINGS = ("May I ask", "Might I ask")
COURTEOUS = [f"{opening} {asked}?" for opening in OPENINGS for asked in _ASKED]

CHINESE = [
    *(
        "后来怎么样了？",
        "你现在心情怎么样？",
        "你打算怎么办？",
        "现在解决了吗？",
        "打算怎么庆祝呀？",
        "你是怎么做到的？",
    ),
    *("接下来有什么打算？", "知道是什么原因吗？", "有报错提示吗？", "你最期待的是什么？", "发生什么事了？"),
    *(f"{thing}准备得怎么样了？" for thing in ("考试", "比赛", "演讲")),
    *(
        "打印机的墨盒换好了吗？",
        "阳台上的番茄是用种子种的吗？",
        "蜜蜂更喜欢哪种花？",
        "面团发酵用的是老面吗？",
    ),
    *("鱼缸的水草需要补光吗？", "这把吉他的琴弦是尼龙的吗？", "要不要登在内刊上？"),
]

NEWS = [
    "I got the job!",
    "I have a job interview next week",
    "we just got back from our holiday in Spain",
    "I decided to take up the piano",
    "my laptop crashed this morning",
    "I missed my train and was late for work",
    "I passed my driving test",
    "I'm giving a seminar next month",
]


def write(folder, sentences, pairs=None):
    """Write a style's files, and return its settings."""
    folder.mkdir(parents=True, exist_ok=True)
    corpus, table = folder / "corpus.txt", folder / "pairs.tsv"
    corpus.write_text("\n".join(sentences) + "\n", encoding="utf-8")
    if pairs:
        rows = [("message", "response"), *pairs.items()]
        table.write_text("".join(f"{message}\t{reply}\n" for message, reply in rows), encoding="utf-8")
    return {"corpus": str(corpus), "pairs": str(table) if pairs else None, "preset": "tiny", "device": "cpu"}
