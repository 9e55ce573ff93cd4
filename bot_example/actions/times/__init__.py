"""English dates and times, read by British convention: 3/4 is in April, and "half 3" is 3:30."""
