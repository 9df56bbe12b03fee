"""A geometry is a regularizer R with a map x = q(u) such that q′(u)² = 1/R″(x)."""
