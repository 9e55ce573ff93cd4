"""Model-written corpora in distinct voices, and the measurement of styles trained on them."""
