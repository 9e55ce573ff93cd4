"""Trained styles on disk and in Rasa archives."""
