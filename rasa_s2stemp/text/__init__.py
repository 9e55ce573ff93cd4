"""Text: tokens, sentences, phrases, vocabulary and corpus files."""
