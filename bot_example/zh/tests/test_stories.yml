version: "3.1"

stories:
  - story: note a meeting, and list it
    steps:
      - {user: 请帮我安排一个会议, intent: schedule_meeting}
      - action: meeting_form
      - active_loop: meeting_form
      - active_loop: null
      - action: action_note_meeting
      - {user: 看看我有哪些会议, intent: list_meetings}
      - action: action_list_meetings

  - story: small talk in both styles
    steps:
      - {user: 我终于通过答辩了, intent: share_good_news}
      - action: utter_good_news
      - {user: 我最近在学摄影, intent: share_news}
      - action: utter_follow_up
      - {user: 是一个同事推荐的, intent: share_news}
      - action: utter_answer_heard
