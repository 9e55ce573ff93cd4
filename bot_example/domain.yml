version: "3.1"

intents:
  - schedule_meeting
  - book_talk
  - list_meetings
  - check_availability
  - move_meeting
  - edit_meeting
  - undo
  - cancel_meeting
  - order_catering
  - export_calendar
  - ask_directory
  - affirm
  - deny
  - inform
  - stop
  - resume
  - greet
  - goodbye
  - thank
  - ask_help
  - out_of_scope
  - share_news
  - share_good_news
  - share_bad_news

entities:
  - person: {influence_conversation: false}
  - time: {influence_conversation: false}
  - topic: {influence_conversation: false}
  - place: {influence_conversation: false}
  - cuisine: {influence_conversation: false}
  - headcount: {influence_conversation: false}

slots:
  # True when the user is answering the bot's follow-up question.
  answering:
    type: bool
    mappings: [{type: custom, action: action_spot_answer}]
  # See actions/memory.py.
  last_done: {type: any, mappings: [{type: custom}]}
  last_booking: {type: any, mappings: [{type: custom}]}
  last_days: {type: any, mappings: [{type: custom}]}
  shown: {type: any, mappings: [{type: custom}]}
  offered: {type: any, mappings: [{type: custom}]}
  last_change: {type: any, mappings: [{type: custom}]}
  parked: {type: any, mappings: [{type: custom}]}
  stalls: {type: any, mappings: [{type: custom}]}
  # The forms' validation actions fill these and ask for them. See actions/forms/draft.py.
  booking: {type: any, mappings: [{type: custom}]}
  options: {type: any, mappings: [{type: custom}]}
  people: {type: any, mappings: [{type: custom}]}
  mistyped: {type: any, mappings: [{type: custom}]}
  title: {type: any, mappings: [{type: custom}]}
  place: {type: any, mappings: [{type: custom}]}
  period: {type: any, mappings: [{type: custom}]}
  day: {type: any, mappings: [{type: custom}]}
  clock: {type: any, mappings: [{type: custom}]}
  minutes: {type: any, mappings: [{type: custom}]}
  change: {type: any, mappings: [{type: custom}]}
  scope: {type: any, mappings: [{type: custom}]}
  cuisine: {type: any, mappings: [{type: custom}]}
  headcount: {type: any, mappings: [{type: custom}]}
  confirmed: {type: any, mappings: [{type: custom}]}

forms:
  meeting_form:
    required_slots: [people, title, day, clock, confirmed]
  talk_form:
    required_slots: [people, title, place, day, clock, confirmed]
  move_form:
    required_slots: [booking, day, clock, confirmed]
  cancel_form:
    required_slots: [booking, confirmed]
  catering_form:
    required_slots: [booking, cuisine, headcount, confirmed]

actions:
  - validate_meeting_form
  - validate_talk_form
  - validate_move_form
  - validate_cancel_form
  - validate_catering_form
  - action_schedule_meeting
  - action_book_talk
  - action_move_meeting
  - action_cancel_meeting
  - action_order_catering
  - action_list_meetings
  - action_check_availability
  - action_undo
  - action_follow_on
  - action_export_calendar
  - action_show_directory
  - action_spot_answer

responses:
  utter_greet:
    - text: Hello! I arrange meetings and maths talks, and I like to hear about your day.
  utter_goodbye:
    - text: Goodbye!
  utter_welcome:
    - text: You're welcome.
  utter_help:
    - text: |-
        I'm a bot that looks after your calendar. Try:
        - book a meeting with Anna tomorrow morning
        - book a talk on knot theory
        - what's on next week?
        - when am I free on Friday?
        - move it to 4, add Ben to it, or cancel the second one
        - order Thai food for 6
        - export my calendar
  utter_default:
    - text: I'm sorry, I can't help with that. I can book, change, cancel and list your meetings and talks, and note catering for them.
  utter_unsure:
    - text: I'm sorry, I'm not sure that I understood. If it's about your calendar, please put it another way.

  # These opt in. The authored text is what users get when the model declines, as it does after grave
  # news, so each must be fit to follow any message.
  utter_follow_up:
    - text: Thank you for telling me.
      metadata: {s2stemp: {style: question, mode: replace}}
  utter_sympathy:
    - text: I'm sorry to hear that.
      metadata: {s2stemp: {style: question, mode: append}}
  utter_good_news:
    - text: Thank you for letting me know.
      metadata: {s2stemp: {style: positive, mode: prepend}}
  utter_answer_heard:
    - text: I see.
      metadata: {s2stemp: {style: [positive, sympathy], mode: replace}}
  utter_sorry:
    - text: I'm sorry. That sounds hard.
      metadata: {s2stemp: {style: sympathy, mode: replace}}

session_config:
  session_expiration_time: 60
  carry_over_slots_to_new_session: true
