- name: rasa_s2stemp.S2STempComponent
  styles:
    question: {}
    positive: {}
    sympathy: {}
