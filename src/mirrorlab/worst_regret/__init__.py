"""The worst regret over all convex losses with bounded gradients, from below and from above.

A learner sees only gradients, so linear losses are the worst among the convex ones.
"""
