recipe: default.v1
assistant_id: meetings-bot
language: en

pipeline:
  - name: WhitespaceTokenizer
  - name: CountVectorsFeaturizer
    token_pattern: (?u)\b\w+\b
    max_ngram: 2
  - name: CountVectorsFeaturizer
    analyzer: char_wb
    min_ngram: 3
    max_ngram: 4
  - name: LogisticRegressionClassifier
    max_iter: 1000
  # Whatever isn't clearly one of the intents is small talk, and gets a follow-up question.
  - name: FallbackClassifier
    threshold: 0.55
  - name: rasa_s2stemp.S2STempComponent
    styles:
      question: {corpus: styles/question.txt, pairs: styles/question.tsv}
      positive: {corpus: styles/positive.txt, pairs: styles/positive.tsv}

policies:
  - name: RulePolicy
