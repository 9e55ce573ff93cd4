recipe: default.v1
assistant_id: meetings-bot-zh
language: zh

pipeline:
  - name: JiebaTokenizer
  - name: CountVectorsFeaturizer
  - name: CountVectorsFeaturizer
    analyzer: char_wb
    min_ngram: 1
    max_ngram: 2
  - name: LogisticRegressionClassifier
    max_iter: 200
  # Whatever isn't clearly one of the intents is small talk.
  - name: FallbackClassifier
    threshold: 0.4
    ambiguity_threshold: 0.0
  - name: rasa_s2stemp.S2STempComponent
    styles:
      question: {corpus: styles/question.txt, pairs: styles/question.tsv, language: zh}
      positive: {corpus: styles/positive.txt, pairs: styles/positive.tsv, language: zh}

policies:
  - name: RulePolicy
