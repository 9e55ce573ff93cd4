version: "3.1"

rules:
  - rule: greet
    steps: [{intent: greet}, {action: utter_greet}]
  - rule: accept thanks
    steps: [{intent: thank}, {action: utter_welcome}]
  - rule: help
    steps: [{intent: ask_help}, {action: utter_help}]
  - rule: decline what the bot can't do
    steps: [{intent: out_of_scope}, {action: utter_default}]
  - rule: say goodbye, leaving any form
    steps: [{intent: goodbye}, {action: action_deactivate_loop}, {active_loop: null}, {action: utter_goodbye}]
  - rule: admit to not understanding
    steps: [{intent: nlu_fallback}, {action: utter_unsure}]

  - rule: list the meetings
    steps: [{intent: list_meetings}, {action: action_list_meetings}]
  - rule: find free times
    steps: [{intent: check_availability}, {action: action_check_availability}]
  - rule: undo the last change
    steps: [{intent: undo}, {action: action_undo}]
  - rule: export the calendar
    steps: [{intent: export_calendar}, {action: action_export_calendar}]
  - rule: list the people or rooms
    steps: [{intent: ask_directory}, {action: action_show_directory}]

  - rule: start booking a meeting
    steps: [{intent: schedule_meeting}, {action: meeting_form}, {active_loop: meeting_form}]
  - rule: finish booking a meeting
    condition: [{active_loop: meeting_form}]
    steps: [{action: meeting_form}, {active_loop: null}, {action: action_schedule_meeting}]

  - rule: start booking a talk
    steps: [{intent: book_talk}, {action: talk_form}, {active_loop: talk_form}]
  - rule: finish booking a talk
    condition: [{active_loop: talk_form}]
    steps: [{action: talk_form}, {active_loop: null}, {action: action_book_talk}]

  - rule: start changing a booking
    steps:
      - or: [{intent: move_meeting}, {intent: edit_meeting}]
      - action: move_form
      - active_loop: move_form
  - rule: finish changing a booking
    condition: [{active_loop: move_form}]
    steps: [{action: move_form}, {active_loop: null}, {action: action_move_meeting}]

  - rule: start cancelling a booking
    steps: [{intent: cancel_meeting}, {action: cancel_form}, {active_loop: cancel_form}]
  - rule: finish cancelling a booking
    condition: [{active_loop: cancel_form}]
    steps: [{action: cancel_form}, {active_loop: null}, {action: action_cancel_meeting}]

  - rule: start ordering catering
    steps: [{intent: order_catering}, {action: catering_form}, {active_loop: catering_form}]
  - rule: finish ordering catering
    condition: [{active_loop: catering_form}]
    steps: [{action: catering_form}, {active_loop: null}, {action: action_order_catering}]

  - rule: ask about news
    steps: [{intent: share_news}, {action: utter_follow_up}]
  - rule: cheer good news
    steps: [{intent: share_good_news}, {action: utter_good_news}]
  - rule: sympathise with bad news, and ask about it
    steps: [{intent: share_bad_news}, {action: utter_sympathy}]
  - rule: read a fragment in the light of what came before
    steps:
      - or: [{intent: affirm}, {intent: deny}, {intent: inform}, {intent: stop}, {intent: resume}]
      - action: action_follow_on

  # An answer to a follow-up question gets no second question, and starts no form.
  - rule: hear an answer
    steps:
      - or:
          - intent: share_news
          - intent: nlu_fallback
          - intent: inform
          - intent: out_of_scope
          - intent: schedule_meeting
          - intent: book_talk
          - intent: move_meeting
          - intent: edit_meeting
          - intent: check_availability
          - intent: cancel_meeting
          - intent: order_catering
          - intent: list_meetings
          - intent: export_calendar
          - intent: ask_directory
      - slot_was_set: [{answering: true}]
      - action: utter_answer_heard
  - rule: hear a sad answer
    steps: [{intent: share_bad_news}, {slot_was_set: [{answering: true}]}, {action: utter_sorry}]
