# An example from `s2stemp init --example`, with model-written NLU examples. Change it as you like.
version: "3.1"

nlu:
  - intent: s2stemp_share_news
    examples: |
      - I went hiking at the weekend
      - I just got back from a trip to the coast
      - we visited my parents yesterday
      - I saw a film last night
      - I had an interview this morning
      - I'm going on holiday next week
      - I have an exam tomorrow
      - we are moving to a new flat
      - my friends are coming over tonight
      - I started a new job
      - I'm learning to play the piano
      - I've been working on my garden
      - I love cooking for my family
      - I play football with my colleagues
      - I passed my driving test
      - we got a puppy
      - my sister is getting married
      - my daughter started school
      - I missed my bus and got to work late
      - I finished reading a long book
      - it went better than I expected
      - it was a lot of fun
      - the best part was the food
      - I went with some old friends
      - I'm really looking forward to it
      - I've been doing it for years
      - because I always wanted to try it
      - a friend suggested it to me
      - it's going well so far
      - we had a lovely time together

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
