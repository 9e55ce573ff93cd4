"""The tools of a bot's author: init, harvest and check."""
