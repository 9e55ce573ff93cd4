"""A conversation with the actions, in messages that are already parsed."""

import re
from datetime import date, datetime, time, timedelta

from rasa_sdk import Tracker
from rasa_sdk.executor import CollectingDispatcher

from bot_example.actions.agenda import ListMeetings
from bot_example.actions.availability import CheckAvailability
from bot_example.actions.follow_on import FollowOn
from bot_example.actions.forms.booking import BookMeeting, BookTalk
from bot_example.actions.forms.cancelling import CancelBooking
from bot_example.actions.forms.catering import OrderCatering
from bot_example.actions.forms.moving import MoveBooking
from bot_example.actions.undo import Undo

TOMORROW = date.today() + timedelta(days=1)
SUBMITS = {
    action.form.intent: action
    for action in (BookMeeting(), BookTalk(), MoveBooking(), CancelBooking(), OrderCatering())
} | {"edit_meeting": MoveBooking()}
ASIDES = {
    "list_meetings": ListMeetings(),
    "check_availability": CheckAvailability(),
    "undo": Undo(),
    "inform": FollowOn(),
    "stop": FollowOn(),
}


def at(hour, minute=0):
    return datetime.combine(TOMORROW, time(hour, minute))


def parse(marked, intent):
    entities = []
    while match := re.search(r"\[(.+?)\]\((\w+)\)", marked):
        entities.append({"entity": match[2], "start": match.start(), "end": match.start() + len(match[1])})
        marked = marked.replace(match[0], match[1], 1)
    return {"text": marked, "intent": {"name": intent, "confidence": 0.9}, "entities": entities}


class Chat:
    """Runs the actions in the order that the bot's rules do."""

    def __init__(self):
        self.slots, self.events, self.submit, self.followup = {}, [], None, None

    def run(self, action, message):
        dispatcher, loop = CollectingDispatcher(), {"name": self.submit.form.form} if self.submit else {}
        tracker = Tracker("u", dict(self.slots), message, list(self.events), False, None, loop, None)
        events = action.run(dispatcher, tracker, {})
        self.slots |= {event["name"]: event["value"] for event in events if event["event"] == "slot"}
        self.followup = next((event["name"] for event in events if event["event"] == "followup"), None)
        self.events.append({"event": "action", "name": action.name().removeprefix("validate_")})
        self.rejected = not events
        return " ".join(message["text"] or message["response"] for message in dispatcher.messages)

    def say(self, text, intent=None):
        intent = intent or {"yes": "affirm", "no": "deny"}.get(text, "inform")
        message, replies = parse(text, intent), []
        self.events.append({"event": "user", "parse_data": message})
        if self.submit:
            reply = self.step(message)
            if not self.rejected:
                return reply
        if intent in SUBMITS:
            return self.start(SUBMITS[intent].form.form, message)
        if action := ASIDES.get(intent):
            replies.append(self.run(action, message))
        if action and self.followup:
            return self.start(self.followup, message)
        self.events.append({"event": "action", "name": "an aside"})
        return " ".join([*replies, self.step(message)] if self.submit else replies)

    def start(self, form, message):
        self.submit = next(submit for submit in SUBMITS.values() if submit.form.form == form)
        self.events.append({"event": "active_loop", "name": form})
        return self.step(message)

    def step(self, message):
        replies = [self.run(self.submit.form, message)]
        if self.slots["requested_slot"] is None:
            submit, self.submit = self.submit, None
            self.events.append({"event": "active_loop", "name": None})
            replies.append(self.run(submit, message))
            if self.followup:
                replies.append(self.start(self.followup, message))
        return " ".join(filter(None, replies))
