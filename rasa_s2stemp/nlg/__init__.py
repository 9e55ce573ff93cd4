"""Rasa's NLG protocol and the server that speaks it."""
