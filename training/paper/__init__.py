"""The experiment of the S2S-Temp paper, with its baselines. docs/experiments.md has the results."""
