"""From a message to a reply: templates, search, guards and ranking."""
