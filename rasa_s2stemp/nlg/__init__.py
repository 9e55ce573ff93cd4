"""Rasa's NLG protocol and the server that speaks it."""

DEFAULT_DEADLINE = 1.0  # Seconds that styling may take.
