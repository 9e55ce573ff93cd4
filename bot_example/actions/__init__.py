"""The meetings bot's custom actions."""
