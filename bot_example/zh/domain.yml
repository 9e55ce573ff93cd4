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
  meetings: {type: any, mappings: [{type: custom}]}

forms:
  meeting_form:
    required_slots: [topic, time]

actions:
  - action_ask_topic
  - action_ask_time
  - action_note_meeting
  - action_drop_meeting
  - action_list_meetings

responses:
  utter_greet:
    - text: 你好！我可以帮你记下会议，也可以陪你聊聊天。
  utter_goodbye:
    - text: 再见！
  utter_welcome:
    - text: 不客气。
  utter_help:
    - text: 你可以说“安排一个会议”或“我有哪些会议”，也可以说说今天过得怎么样。
  utter_noted:
    - text: 明白了。
    - text: 好的。
  utter_sorry:
    - text: 真不容易，希望会好起来。

  # These opt in. The authored text is what users get when the model declines.
  utter_follow_up:
    - text: 再多说一点吧。
      metadata: {s2stemp: {style: question, mode: replace}}
  utter_sympathy:
    - text: 听起来不太顺利。
      metadata: {s2stemp: {style: question, mode: append}}
  utter_good_news:
    - text: 谢谢你告诉我。
      metadata: {s2stemp: {style: positive, mode: prepend}}
  utter_answer_heard:
    - text: 原来如此。
      metadata: {s2stemp: {style: positive, mode: append}}

session_config:
  session_expiration_time: 60
  carry_over_slots_to_new_session: true
