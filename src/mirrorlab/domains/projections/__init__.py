"""Exact projections: Bregman for OMD and Euclidean in u for OGD, by the same code."""
