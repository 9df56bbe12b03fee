"""Feasible sets, each a box with at most one separable constraint, and their projections."""
