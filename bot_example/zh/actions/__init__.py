"""The Chinese bot's custom actions."""
