"""From a message to a reply. style.py calls the steps in turn: screen, choose, word, fill, guard."""
