version: "3.1"

intents:
  - greet
  - goodbye
  - thank
  - ask_help
  - schedule_meeting
  - list_meetings
  - stop
  - short_answer
  - share_news
  - share_good_news
  - share_bad_news

slots:
  topic:
    type: text
    influence_conversation: false
    mappings:
      - type: from_text
        not_intent: stop
        conditions: [{active_loop: meeting_form, requested_slot: topic}]
  time:
    type: text
    influence_conversation: false
    mappings:
      - type: from_text
        not_intent: stop
        conditions: [{active_loop: meeting_form, requested_slot: time}]
  meetings:
    type: list
    influence_conversation: false
    mappings: [{type: custom, action: action_book_meeting}]

forms:
  meeting_form:
    required_slots: [topic, time]

actions:
  - action_book_meeting
  - action_drop_booking
  - action_list_meetings

responses:
  utter_greet:
    - text: Hello! I can book a meeting, list your meetings, or just chat.
  utter_goodbye:
    - text: Goodbye!
  utter_welcome:
    - text: You're welcome.
  utter_help:
    - text: Say "book a meeting" or "list my meetings", or tell me about your day.
  utter_default:
    - text: Sorry, I didn't follow that. Say "help" to hear what I can do.
  utter_noted:
    - text: I see.
    - text: All right.
  utter_ask_topic:
    - text: What is the meeting about?
  utter_ask_time:
    - text: When should it be?
  utter_booked:
    - text: "Booked: {topic}, {time}."
  utter_dropped:
    - text: All right, I haven't booked anything.
  utter_meetings:
    - text: "Your meetings:\n{listing}"
  utter_no_meetings:
    - text: You have no meetings booked.

  # These three opt in, one in each mode. The authored text is what users get when the model declines.
  utter_follow_up:
    - text: Tell me more.
      metadata: {s2stemp: {style: question, mode: replace}}
  utter_good_news:
    - text: Thanks for telling me.
      metadata: {s2stemp: {style: positive, mode: prepend}}
  utter_sympathy:
    - text: I'm sorry to hear that.
      metadata: {s2stemp: {style: question, mode: append}}

session_config:
  session_expiration_time: 60
  carry_over_slots_to_new_session: true
