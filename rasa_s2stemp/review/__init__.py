"""``s2stemp review``: reading what the styles said, and correcting it."""
