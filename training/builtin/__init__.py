"""The recipe for the reader that ships in rasa_s2stemp/builtin, and its measurements."""
