"""The README's copy of the ledger, between `<!-- ledger -->` and `<!-- /ledger -->`."""

import re
import shutil
from pathlib import Path

from mirrorlab.pipeline.files import atomic
from mirrorlab.pipeline.ledger.markdown import summary
from mirrorlab.pipeline.spreadsheet import read_csv

BLOCK = re.compile(
    rb"^<!-- ledger -->(\r?\n)((?:(?!<!-- ledger -->).)*?)^<!-- /ledger -->",
    re.DOTALL | re.MULTILINE,
)


def corrected(root: Path) -> bytes | None:
    """The README with its block brought up to date, or None if there is nothing to change."""
    readme, ledger = root / "README.md", root / "figures/claims.csv"
    if not (readme.is_file() and ledger.is_file()):
        return None
    text = readme.read_bytes()
    if not (block := BLOCK.search(text)):
        return None
    table = f"\n{summary(read_csv(ledger))}\n".encode().replace(b"\n", block[1])
    return None if table == block[2] else text[: block.start(2)] + table + text[block.end(2) :]


def update(root: Path) -> None:
    if (text := corrected(root)) is not None:
        readme = (root / "README.md").resolve()
        with atomic(readme) as partial:
            partial.write_bytes(text)
            shutil.copymode(readme, partial)
