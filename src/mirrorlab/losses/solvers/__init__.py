"""Solvers for the best fixed point. Each proves a bound on how far it is from the minimum."""
