"""Given one side of a geometry, q or the link, compute the other as piecewise polynomials.

`side` says what is given, `pieces` cuts its curve until polynomials fit, `curve` integrates along
it, and `tabulated` makes a geometry of the resulting `table`s. A `grid` is a table that is fast to
look up, and a `polynomial` q needs neither.
"""
