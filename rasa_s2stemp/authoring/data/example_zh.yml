# An example from `s2stemp init --example`, with model-written NLU examples. Change it as you like.
version: "3.1"

nlu:
  - intent: s2stemp_share_news
    examples: |
      - 我周末去爬山了
      - 我刚旅行回来
      - 我们昨天去看了父母
      - 我昨晚看了一部电影
      - 我今天早上有个面试
      - 我下周要去度假
      - 我明天有考试
      - 我们要搬家了
      - 我换了新工作
      - 我在学钢琴
      - 我喜欢给家人做饭
      - 我拿到驾照了
      - 我们养了一只小狗
      - 我姐姐要结婚了
      - 比我想的要顺利
      - 玩得特别开心
      - 我是和老朋友一起去的
      - 我特别期待
      - 我已经坚持好几年了
      - 因为我一直想试试

rules:
  - rule: ask a follow-up question about the user's news
    steps:
      - intent: s2stemp_share_news
      - action: utter_s2stemp_follow_up

  - rule: remark on the answer, rather than ask again
    steps:
      - action: utter_s2stemp_follow_up
      - intent: s2stemp_share_news
      - action: utter_s2stemp_thanks

  - rule: accept an answer that is short or not understood
    steps:
      - action: utter_s2stemp_follow_up
      - or:
          - intent: nlu_fallback
      - action: utter_s2stemp_noted
