"""The s2stemp command."""
