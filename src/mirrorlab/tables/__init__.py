"""Loss sequences from users' tables.

`files` loads the cells that `layout` points to, `labels` sets dates and indices aside, `block`
picks the numbers, and `kinds` turns them into losses.
"""

from mirrorlab.tables.spec import TableSpec, read_losses

__all__ = ["TableSpec", "read_losses"]
