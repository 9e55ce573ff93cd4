import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rasa_s2stemp import Responder
from rasa_s2stemp.errors import ModelError
from rasa_s2stemp.models.moves import SLOT, Slot, builtin_moves
from rasa_s2stemp.models.reader import load_reader
from rasa_s2stemp.reply.guard import BlockList, Guards
from rasa_s2stemp.reply.overrides import NO_OVERRIDES
from rasa_s2stemp.reply.word import builtin_wordings
from rasa_s2stemp.store.archive import BUILTIN
from rasa_s2stemp.text.tokens import split_sentences, tokenize
from tests import styles

NEWS = "My sister got promoted!"


def with_settings(style, **settings):
    return styles.with_settings(BUILTIN["builtin"] / style, **settings)


def wordings(move, filler):
    return [SLOT.sub(filler or "", text).lower() for text in move.wordings]


@pytest.mark.parametrize(
    ("style", "message"),
    [
        ("question", "I got the job"),
        ("positive", "I quit smoking"),
        ("positive", "I ran my first marathon on Sunday"),
        ("positive", "my email is working now"),
        ("sympathy", "my laptop crashed this morning"),
    ],
)
def test_news_gets_a_move_of_the_style(builtin, style, message):
    reply = builtin.reply(message, style)
    move = builtin_moves("en")[reply.move]
    assert (reply.source, move.style) == ("builtin", style)
    assert reply.text.lower() in wordings(move, reply.filler)
    assert 0.5 < reply.score <= 1 and len(reply.candidates) > 1


@pytest.mark.parametrize(
    ("style", "message", "reason"),
    [
        ("positive", "You owe me a refund", "bad_news"),
        ("positive", "thanks, that is all", "bad_news"),
        ("positive", "the panel went with another proposal", "bad_news"),
        ("positive", "book me a room for 3", "bad_news"),
        ("sympathy", "my email is working now", "no_setback"),
        ("question", "what time do you open?", "low_score"),
    ],
)
def test_messages_that_a_style_passes_over(builtin, style, message, reason):
    reply = builtin.reply(message, style)
    assert (reply.text, reply.reason) == (None, reason)


def test_no_move_is_made_twice_in_a_short_while(builtin):
    said, moves = [], []
    for message in (NEWS, "My brother got promoted!", "My daughter got promoted!", NEWS):
        reply = builtin.reply(message, "positive", recent=said)
        said.append(f"Noted. {reply.text}")
        moves.append(reply.move)
    assert len(set(moves)) == 4 and None not in moves


@pytest.mark.parametrize(
    ("style", "message", "authored", "needless"),
    [
        ("sympathy", "my parcel got lost in the post", "We apologise, and are sorry to hear it.", "sorry"),
        ("positive", "I passed my driving test!", "Congrats! I have updated your profile.", "congrats"),
    ],
)
def test_it_does_not_say_what_the_authored_text_says(builtin, style, message, authored, needless):
    def guard(beside):
        return {
            each.move: each.dropped for each in builtin.style(style).reply(message, beside=beside).candidates
        }

    assert guard(authored)[needless] == "already_said"
    assert guard("Noted.")[needless] != "already_said"


def test_the_authors_threshold_and_blocked_words_hold():
    assert with_settings("positive", threshold=1).reply(NEWS).reason == "low_score"
    passed = [
        c.text for c in with_settings("positive", blocked_words=("sister",)).reply(NEWS).candidates if c.score
    ]
    assert passed and not any("sister" in text for text in passed)


@pytest.mark.parametrize(
    "thing", ["order AB-99812", "www.example.com", "<b>project</b>", "bitch boss", "idiot boss"]
)
def test_nothing_doubtful_is_repeated(thing):
    reply = with_settings("question", threshold=0).reply(f"I finally heard back about my {thing} today")
    assert reply.text or reply.reason == "sensitive"
    for candidate in reply.candidates:
        assert candidate.score is None or not any(
            bad in candidate.text for bad in ("99812", "example", "<", "bitch", "idiot")
        )


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(max_size=60))
def test_any_text_gets_a_reply_or_a_reason(builtin, text):
    reply = builtin.reply(f"I got {text}", "question", history=[text])
    assert (reply.text is None) != (reply.reason is None)


@pytest.mark.parametrize(
    ("style", "message"),
    [("question", "我下周要去面试"), ("positive", "我姐姐升职了"), ("sympathy", "我的电脑坏了")],
)
def test_the_chinese_styles_answer_and_are_screened(style, message):
    responder = Responder.load("builtin:zh")
    reply = responder.reply(message, style)
    assert reply.text in wordings(builtin_moves("zh")[reply.move], reply.filler)
    assert responder.reply(message, style, recent=[f"好的。{reply.text}"]).move != reply.move
    assert responder.reply(message, style, history=["我爸昨天走了，后天出殡"]).reason == "sensitive"


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_wording_is_one_sentence_of_its_style_with_its_moves_slot(language):
    blocked = BlockList([])
    assert load_reader(language).moves == list(builtin_moves(language))
    for move in builtin_moves(language).values():
        assert len(set(move.wordings)) >= 2 and set(map(Slot.of, move.wordings)) == {move.slot}
        listed = [each for each in builtin_wordings(move.style, language) if each.move == move.name]
        for text in (SLOT.sub("your talk", text) for text in move.wordings):
            assert len(split_sentences(tokenize(text))) == 1
            assert text.endswith(("?", "？")) == (move.style == "question")
            assert Guards("", "plain", language, [f"Booked. {text} Bye."], blocked, NO_OVERRIDES).was_made(
                listed
            )


def test_a_path_named_builtin_wins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert Responder.load("builtin").styles == ("positive", "question", "sympathy")
    (tmp_path / "builtin").mkdir()
    with pytest.raises(ModelError, match="holds no Rasa archive"):
        Responder.load("builtin")
