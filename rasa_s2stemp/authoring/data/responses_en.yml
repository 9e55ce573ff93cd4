utter_s2stemp_follow_up:
  - text: "Tell me more."
    metadata: {s2stemp: {style: question, mode: replace}}
utter_s2stemp_thanks:
  - text: "Thanks for telling me."
    metadata: {s2stemp: {style: [positive, sympathy], mode: prepend}}
utter_s2stemp_noted:
  - text: "I see."
