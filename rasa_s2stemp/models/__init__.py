"""The models, and the algorithms that they run on."""
