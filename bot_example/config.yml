recipe: default.v1
assistant_id: meetings-bot
language: en

pipeline:
  - name: WhitespaceTokenizer
  - name: RegexFeaturizer
    case_sensitive: false
  - name: CountVectorsFeaturizer
    max_ngram: 2
  - name: featuriser.EncoderFeaturiser
  - name: LogisticRegressionClassifier
    max_iter: 200
    tol: 0.01
  - name: CRFEntityExtractor
    split_entities_by_comma: false
    BILOU_flag: false
    max_iterations: 50
    L1_c: 0.01
    L2_c: 0.05
    features:  # of the two words before, the word, and the two after
      - [low]
      - [low, title, digit, pattern]
      - [low, bias, suffix3, upper, title, digit, pattern, text_dense_features]
      - [low, title, digit, pattern]
      - [low]
  - name: FallbackClassifier
    threshold: 0.3
    ambiguity_threshold: 0.0
  - name: rasa_s2stemp.S2STempComponent
    styles:
      question: {corpus: styles/question.txt}
      positive: {corpus: styles/positive.txt}
      sympathy: {corpus: styles/sympathy.txt}

policies:
  - name: RulePolicy
