"""Print the verdicts of stored checks: `python -m mirrorlab.pipeline.publish.verdicts CHECK...`."""

import sys
from pathlib import Path

from mirrorlab.pipeline.publish.ledger.rows import stored_rows, verdict_lines
from mirrorlab.pipeline.store import storage

if __name__ == "__main__":
    notes, rows = [], []
    for check in map(Path, sys.argv[1:]):
        notes += storage.read_note(check, "provenance")["notes"]
        rows += stored_rows(check)
    print(*notes, *verdict_lines(rows) or ["There are no claims to judge."], sep="\n")
