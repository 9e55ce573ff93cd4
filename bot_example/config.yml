recipe: default.v1
assistant_id: meetings-bot
language: en

pipeline:
  - name: WhitespaceTokenizer
  - name: RegexFeaturizer
    case_sensitive: false
  - name: CountVectorsFeaturizer
    max_ngram: 2
  - name: CountVectorsFeaturizer
    analyzer: char_wb
    min_ngram: 2
    max_ngram: 4
  - name: LogisticRegressionClassifier
    max_iter: 200
    tol: 0.01
  - name: CRFEntityExtractor
    split_entities_by_comma: false
    max_iterations: 50
    L1_c: 0.01
    L2_c: 0.05
    features:  # of the two words before, the word, and the two after
      - [low]
      - [low, title, digit, pattern]
      - [low, bias, prefix5, prefix2, suffix5, suffix3, suffix2, upper, title, digit, pattern]
      - [low, title, digit, pattern]
      - [low]
  # Whatever isn't clearly one of the intents is small talk.
  - name: FallbackClassifier
    threshold: 0.5
    ambiguity_threshold: 0.0
  - name: rasa_s2stemp.S2STempComponent
    styles:
      question: {corpus: styles/question.txt, pairs: styles/question.tsv}
      positive: {corpus: styles/positive.txt, pairs: styles/positive.tsv}

policies:
  - name: RulePolicy
