"""The verdict on a statement that is measured both as it should read and as it is printed."""

from dataclasses import replace

from mirrorlab.claims.experiment import Finding, Verdict


def once_corrected(right: Finding, printed: Finding) -> Finding:
    """`right`, marked as a correction if it holds and `printed` does not."""
    needed = right.verdict == Verdict.HOLDS and printed.verdict != Verdict.HOLDS
    return replace(right, verdict=Verdict.CORRECTED) if needed else right
