"""The ledger as Markdown."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from mirrorlab.claims.experiment import Section
from mirrorlab.pipeline.publish.ledger.rows import MEANINGS, Row, by_section, explained, measurement

HEADER = ["Id", "Source", "Statement", "Predicted", "Measured", "Verdict", "Control", "Figure"]
OPENING = """\
# The ledger of claims

Each verdict is computed from the measurement beside it. Its control is the same check in a setting
where the verdict must turn. If it does not, the row is inconclusive. A bracket [low, high] is
rounded outwards.
"""
SYMBOLS = """\
The bracket of a worst regret reaches from what a sequence attains to a bound over all sequences. D₁
is the largest divergence from the start, and μ the least R″. The step size c/√T minimizes mirror
descent's textbook bound, and K·√T is the small-step formula at that step size.
"""
"""Those of the built-in rows."""


def ledger(rows: list[Row], notes: dict[str, list[str]]) -> str:
    """`notes` are by experiment."""
    sections = by_section(rows)
    verdicts = [[row["verdict"] for row in group] for group in sections.values()]
    key = [
        [f"**{name}**", *(str(each.count(name)) for each in verdicts), meaning]
        for name, meaning in MEANINGS.items()
    ]
    symbols = [SYMBOLS] if sections.keys() - {Section.OWN} else []
    parts = [OPENING, *symbols, table(["Verdict", *sections, "Meaning"], key)]
    for section, group in sections.items():
        parts += [f"## {section}\n", table(HEADER, map(_cells, group))]
    for name, own in notes.items():
        if lines := [f"- {escape(line)}\n" for note in own for line in note.splitlines() if line]:
            parts += [f"## Notes on {escape(name)}\n", "".join(lines)]
    return "\n".join(parts)


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "".join(f"| {' | '.join(line)} |\n" for line in [header, ["---"] * len(header), *rows])


def escape(text: str) -> str:
    """Text that stays text within one cell of a table."""
    return re.sub(r"[\\`*_\[\]<>|$~&]", r"\\\g<0>", " ".join(text.split()))


def _cells(row: Row) -> list[str]:
    outcome = escape(measurement(row["control_finding"]))
    return [
        f"`{row['id']}`",
        escape(row["source"] + (f": “{row['quote']}”" if row["quote"] else "")),
        *map(escape, (row["statement"], row["predicted"], explained(row))),
        f"**{row['verdict']}**",
        f"{escape(row['control'])}: {outcome}, *{row['control_verdict']}*",
        f"[{escape(row['figure'].removesuffix('.png'))}]({quote(row['figure'])})",
    ]
