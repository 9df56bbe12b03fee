"""Timings, as ratios within one run. Start them with `python -m benchmarks`."""
