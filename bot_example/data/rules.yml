version: "3.1"

rules:
  - rule: greet
    steps: [{intent: greet}, {action: utter_greet}]
  - rule: say goodbye
    steps: [{intent: goodbye}, {action: utter_goodbye}]
  - rule: accept thanks
    steps: [{intent: thank}, {action: utter_welcome}]
  - rule: help
    steps: [{intent: ask_help}, {action: utter_help}]
  - rule: list the meetings
    steps: [{intent: list_meetings}, {action: action_list_meetings}]

  - rule: ask about news
    steps: [{intent: share_news}, {action: utter_follow_up}]
  - rule: ask about anything else
    steps: [{intent: nlu_fallback}, {action: utter_follow_up}]
  - rule: cheer good news
    steps: [{intent: share_good_news}, {action: utter_good_news}]
  - rule: sympathise with bad news
    steps: [{intent: share_bad_news}, {action: utter_sympathy}]
  - rule: accept a short answer to a follow-up question
    steps: [{intent: short_answer}, {action: utter_noted}]

  - rule: start a booking
    steps:
      - intent: schedule_meeting
      - action: meeting_form
      - active_loop: meeting_form
  - rule: finish a booking
    condition: [{active_loop: meeting_form}]
    steps:
      - action: meeting_form
      - active_loop: null
      - slot_was_set: [{requested_slot: null}]
      - action: action_book_meeting
  - rule: drop a booking
    condition: [{active_loop: meeting_form}]
    steps:
      - intent: stop
      - action: action_deactivate_loop
      - active_loop: null
      - action: action_drop_booking
  - rule: nothing to stop
    condition: [{active_loop: null}]
    steps: [{intent: stop}, {action: utter_noted}]
