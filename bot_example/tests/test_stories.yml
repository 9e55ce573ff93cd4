# Model-written. Only the shortest messages are also training examples.
version: "3.1"

stories:
  - story: book a meeting, and order food for it
    steps:
      - {user: hello bot, intent: greet}
      - action: utter_greet
      - user: please book a meeting with [Ivan](person) [next Monday at 2pm](time)
        intent: schedule_meeting
      - action: meeting_form
      - active_loop: meeting_form
      - active_loop: null
      - action: action_schedule_meeting
      - user: We would like to eat [English](cuisine) food
        intent: order_catering
      - action: catering_form
      - active_loop: catering_form
      - active_loop: null
      - action: action_order_catering
      - {user: thanks very much, intent: thank}
      - action: utter_welcome

  - story: book a talk, and export it
    steps:
      - user: schedule a talk by [Olivia](person) on [graph colouring](topic) in [the Noether Room](place)
        intent: book_talk
      - action: talk_form
      - active_loop: talk_form
      - active_loop: null
      - action: action_book_talk
      - {user: please export my meetings, intent: export_calendar}
      - action: action_export_calendar

  - story: list, move and cancel
    steps:
      - user: what meetings do I have [on Tuesday](time)?
        intent: list_meetings
      - action: action_list_meetings
      - user: move the meeting with [Noah](person) to [Wednesday at 4](time)
        intent: move_meeting
      - action: move_form
      - active_loop: move_form
      - active_loop: null
      - action: action_move_meeting
      - user: cancel the meeting with [Laura](person)
        intent: cancel_meeting
      - action: cancel_form
      - active_loop: cancel_form
      - active_loop: null
      - action: action_cancel_meeting

  - story: leave a form midway
    steps:
      - {user: I want to book a meeting, intent: schedule_meeting}
      - action: meeting_form
      - active_loop: meeting_form
      - {user: "I have to go, bye", intent: goodbye}
      - action: action_deactivate_loop
      - active_loop: null
      - action: utter_goodbye

  - story: look at the calendar midway, and come back
    steps:
      - {user: can you book a talk, intent: book_talk}
      - action: talk_form
      - active_loop: talk_form
      - {user: show me my calendar, intent: list_meetings}
      - action: action_list_meetings
      - action: talk_form
      - active_loop: null
      - action: action_book_talk

  - story: a follow-up question is not followed by another
    steps:
      - {user: I'm learning to play the cello, intent: share_news}
      - action: utter_follow_up
      - {user: my neighbour is teaching me, intent: share_news}
      - slot_was_set: [{answering: true}]
      - action: utter_answer_heard
      - {user: and I finally passed my theory exam, intent: share_good_news}
      - slot_was_set: [{answering: null}]
      - action: utter_good_news

  - story: an answer after bad news gets no second question
    steps:
      - {user: my printer is broken, intent: share_bad_news}
      - action: utter_sympathy
      - {user: they are sending someone round, intent: share_news}
      - slot_was_set: [{answering: true}]
      - action: utter_answer_heard

  - story: find a time, pick one, and undo
    steps:
      - user: when am I free [on Thursday](time)?
        intent: check_availability
      - action: action_check_availability
      - {user: the third one please, intent: inform}
      - action: action_follow_on
      - {user: please undo that, intent: undo}
      - action: action_undo

  - story: a request that the bot can't meet
    steps:
      - {user: "what's the weather in the mountains like?", intent: out_of_scope}
      - action: utter_default
      - {user: "so what can you do?", intent: ask_help}
      - action: utter_help
      - {user: goodbye then, intent: goodbye}
      - action: action_deactivate_loop
      - active_loop: null
      - action: utter_goodbye
