"""Benchmarks of training and of replies. docs/performance.md has their commands and figures."""
