"""Ledger rows of the experiments that have too many to keep beside their measurements."""
