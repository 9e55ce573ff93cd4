"""The classes that Rasa loads. No other package imports Rasa."""
