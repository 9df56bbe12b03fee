"""Experiments: what to measure for each statement of a paper, and the verdict."""
