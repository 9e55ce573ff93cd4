"""Measuring a style, and deciding whether it is ready to ship."""
