- name: rasa_s2stemp.S2STempComponent
  language: zh
  styles:
    question: {}
    positive: {}
    sympathy: {}
