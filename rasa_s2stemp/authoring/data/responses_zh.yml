utter_s2stemp_follow_up:
  - text: "再跟我说说吧。"
    metadata: {s2stemp: {style: question, mode: replace}}
utter_s2stemp_thanks:
  - text: "谢谢你告诉我。"
    metadata: {s2stemp: {style: [positive, sympathy], mode: prepend}}
utter_s2stemp_noted:
  - text: "我知道了。"
