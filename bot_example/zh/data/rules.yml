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

  - rule: start a meeting
    steps: [{intent: schedule_meeting}, {action: meeting_form}, {active_loop: meeting_form}]
  - rule: finish a meeting
    condition: [{active_loop: meeting_form}]
    steps: [{action: meeting_form}, {active_loop: null}, {action: action_note_meeting}]
  - rule: leave the form
    steps: [{intent: stop}, {action: action_deactivate_loop}, {active_loop: null}, {action: action_drop_meeting}]

  - rule: ask about news
    steps:
      - or: [{intent: share_news}, {intent: nlu_fallback}]
      - action: utter_follow_up
  - rule: cheer good news
    steps: [{intent: share_good_news}, {action: utter_good_news}]
  - rule: sympathise with bad news, and ask about it
    steps: [{intent: share_bad_news}, {action: utter_sympathy}]
  - rule: accept a short answer
    steps: [{intent: short_answer}, {action: utter_noted}]

  # An answer to a follow-up question gets no second question.
  - rule: hear an answer
    steps:
      - action: utter_follow_up
      - or: [{intent: share_news}, {intent: nlu_fallback}]
      - action: utter_answer_heard
  - rule: hear a sad answer
    steps: [{action: utter_follow_up}, {intent: share_bad_news}, {action: utter_sorry}]
  - rule: hear more about bad news
    steps:
      - action: utter_sympathy
      - or: [{intent: share_news}, {intent: share_bad_news}, {intent: nlu_fallback}]
      - action: utter_sorry
