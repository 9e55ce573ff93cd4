"""Measuring a style: automatic measures, blind ratings and reports."""
