"""Tokens, words and phrases, for English and Chinese."""
