"""Formulas as data: parsed from a fixed set of functions, differentiated and evaluated."""
