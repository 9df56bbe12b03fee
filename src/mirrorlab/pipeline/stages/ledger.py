"""Every experiment's claims, gathered into one table."""

from mirrorlab.claims.experiment import Section
from mirrorlab.pipeline import storage
from mirrorlab.pipeline.files import write_text
from mirrorlab.pipeline.job import Task
from mirrorlab.pipeline.ledger import latex, markdown
from mirrorlab.pipeline.ledger.rows import COLUMNS, row_of
from mirrorlab.pipeline.spreadsheet import write_csv


def write(task: Task) -> None:
    by_id: dict[str, dict] = {}
    for path in task.inputs.values():
        for claim in storage.read_note(path, "claims"):
            row = row_of(claim, figure=f"{path.stem}.png")
            if (first := by_id.setdefault(row["id"], row)) is not row:
                raise ValueError(
                    f"the claim id {row['id']!r} is used twice:"
                    f" for {first['figure']} and for {row['figure']}"
                )
    rows = sorted(by_id.values(), key=lambda row: list(Section).index(row["section"]))
    csv, md, tex, macros = task.outputs
    write_csv(csv, COLUMNS, ([row[column] for column in COLUMNS] for row in rows))
    write_text(md, markdown.ledger(rows))
    write_text(tex, latex.table(rows))
    write_text(macros, latex.macros(rows))
