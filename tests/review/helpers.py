import json
from pathlib import Path

from rasa_s2stemp.corpus.conversations import conversations_of

JSON = {"Content-Type": "application/json"}
GOOD_NEWS = "I finally passed my driving test"


def turn(message, text="How did that feel?", response="utter_ok", time=0, **result):
    """A user's message and the bot's "Noted.", as Rasa records them."""
    result = {"style": "question", "text": text, "score": 0.8, "reason": None, "move": "felt", **result}
    said = "Noted." if result["reason"] else f"Noted. {text}"
    metadata = {"utter_action": response, "s2stemp_result": result}
    return [
        {"event": "user", "text": message, "timestamp": time},
        {"event": "bot", "text": said, "timestamp": time, "metadata": metadata},
    ]


def declined(message, reason, **result):
    return turn(message, None, reason=reason, **{"move": None, "score": None, **result})


def trackers(*conversations):
    return json.dumps([{"sender_id": f"u{n}", "events": events} for n, events in enumerate(conversations)])


def read(*conversations):
    return conversations_of(trackers(*conversations), Path("trackers.json"))
