"""A claim as one flat row, and its numbers as text."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from itertools import groupby
from pathlib import Path
from typing import Any

from mirrorlab.pipeline.store.spreadsheet import read_csv

Row = dict[str, Any]

COLUMNS = (
    *("id", "section", "source", "statement", "predicted", "measured", "value", "uncertainty"),
    *("verdict", "figure", "control", "control_value", "control_verdict", "interval", "quote"),
    *("low", "high", "reason"),
)
MEANINGS = {
    "holds": "The whole interval agrees with the claim.",
    "loose": "The claim is true, with room to spare.",
    "holds once corrected": "The claim fails as printed, and holds with the stated correction.",
    "fails": "The whole interval contradicts the claim.",
    "assumptions not met": "The setting is outside the claim's assumptions, so it is no test.",
    "inconclusive": "The interval reaches across the threshold, or the control does not turn.",
}
"""Of each verdict."""
SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def stored_rows(check: Path) -> list[Row]:
    """The rows of the claims that are stored in a check."""
    from mirrorlab.pipeline.store.storage import read_note  # It loads xarray.

    return [row_of(claim, figure=f"{check.stem}.png") for claim in read_note(check, "claims")]


def ledger_of(folder: Path) -> list[Row]:
    """The rows of a build's ledger, as text, or none if it is missing or damaged."""
    try:
        return read_csv(folder / "figures/claims.csv")
    except (OSError, TypeError, ValueError):
        return []


def rows_by_id(folder: Path, experiments: Iterable[str]) -> dict[str, Row]:
    """A build's newest rows: each check's, or the ledger's where that is missing or damaged."""
    rows: dict[str, Row] = {}
    ledger = ledger_of(folder)
    for name in experiments:
        try:
            own = stored_rows(folder / f"results/checks/{name}.nc")
        except (OSError, KeyError):
            own = [row for row in ledger if row.get("figure") == f"{name}.png"]
        rows |= {row["id"]: row for row in own}
    return rows


def row_of(claim: dict[str, Any], figure: str) -> Row:
    if not re.fullmatch(r"\w[\w.-]*", claim["id"]):
        raise ValueError(f"the claim id {claim['id']!r} may hold only letters, digits and '-_.'")
    finding, control = claim["finding"], claim["control_finding"]
    return (
        {"interval": "", "quote": "", "reason": "", "low": math.nan, "high": math.nan}
        | claim
        | finding
        | {f"control_{key}": value for key, value in control.items()}
        | {"figure": figure, "measured": f"{claim['quantity']}: {measurement(finding)}"}
    )


def by_section(rows: list[Row]) -> dict[str, list[Row]]:
    return {section: list(group) for section, group in groupby(rows, lambda row: row["section"])}


def count_lines(rows: list[Row]) -> list[str]:
    """A line for each section, so that no count mixes the papers' own claims with others.

    >>> count_lines([{"section": "A", "verdict": "holds"}, {"section": "B", "verdict": "fails"}])
    ['Verdicts (A): 1 holds.', 'Verdicts (B): 1 fails.']
    """
    sections, lines = by_section(rows), []
    for section, group in sections.items():
        counts = Counter(row["verdict"] for row in group)
        whose = f" ({section})" if len(sections) > 1 else ""
        listed = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
        lines.append(f"Verdicts{whose}: {listed}.")
    return lines or ["Verdicts: none."]


def explained(row: Row) -> str:
    """The measurement, what its ± or bracket is, and any other reason for the verdict."""
    text = row["measured"]
    if row.get("interval") and re.search(r"[±\[]", numbers(row)):
        text += f" ({row['interval']})"
    return f"{text}. The row is {justified(row)}" if row.get("reason") else text


def justified(row: Row) -> str:
    return f"{row['verdict']}, because {row['reason']}"


def numbers(row: Row) -> str:
    """The measurement without its quantity."""
    return row["measured"].rpartition(": ")[2]


def verdict_lines(rows: Iterable[Row]) -> list[str]:
    """For a terminal."""
    return [
        f"{row['id']}: {row['verdict']}\n    {row['statement']}\n"
        f"    Predicted: {row['predicted']}\n    Measured: {explained(row)}"
        for row in rows
    ]


def measurement(finding: dict[str, Any]) -> str:
    """Of a stored finding, which has a `low` and a `high` if it is a bracket."""
    if "low" in finding:
        return "[{}, {}]".format(*outwards(finding["low"], finding["high"]))
    return interval(finding["value"], finding["uncertainty"])


def outwards(low: float, high: float) -> tuple[str, str]:
    """Ends that enclose these, to the second digit of the width, within three to six digits.

    >>> outwards(0.979443, 0.999202), outwards(1.5, math.inf)
    (('0.979', '1.000'), ('1.50', '∞'))
    """
    width = high - low

    def end(number: float, rounding: str) -> str:
        if not (number and math.isfinite(number)):
            return briefly(number)
        digits = 6 if width == 0 else 3
        if 0 < width < math.inf:
            digits = min(max(_exponent(number) - _exponent(width) + 2, 3), 6)
        near = float(Context(digits, rounding).create_decimal(str(number)))
        return _text(near, digits + _exponent(near) - _exponent(number), exact=width == 0)

    return end(low, ROUND_FLOOR), end(high, ROUND_CEILING)


def interval(value: float, uncertainty: float) -> str:
    """An uncertainty too small to reach the value's sixth digit is left out.

    >>> interval(1.99873, 0.0123), interval(3.21e-12, 0)
    ('1.999 ± 0.012', '3.21×10⁻¹²')
    """
    shown, error = rounded(value, uncertainty)
    return f"{shown} ± {error}" if uncertainty > 1e-7 * abs(value) else shown


def briefly(value: float) -> str:
    """For a sentence.

    >>> briefly(0.00482114), briefly(2.0)
    ('0.00482', '2')
    """
    return _text(value, 3, exact=True)


def rounded(value: float, uncertainty: float) -> tuple[str, str]:
    """Two digits of the uncertainty, and the value to the same place, within two to six digits.

    >>> rounded(-8.6e-11, 0.0021)
    ('0', '0.0021')
    """
    if not (value and uncertainty and math.isfinite(value) and math.isfinite(uncertainty)):
        return _text(value, 4, exact=True), _text(uncertainty, 2, exact=not uncertainty)
    digits = _exponent(value) - _exponent(float(f"{uncertainty:.1e}")) + 2
    if digits < 1 and uncertainty >= 1e-4:
        return "0", _text(uncertainty, 2)
    return _text(value, min(max(digits, 2), 6)), _text(uncertainty, 2)


def _exponent(number: float) -> int:
    return math.floor(math.log10(abs(number)))


def _text(number: float, digits: int, exact: bool = False) -> str:
    """An `exact` number has no trailing zeros, and is not rounded if it is whole."""
    if not math.isfinite(number):
        return "undefined" if math.isnan(number) else "∞" if number > 0 else "−∞"
    if exact and number == round(number) and abs(number) < 1e6:
        return str(round(number)).replace("-", "−")
    text, power = f"{number:.{digits - 1}e}".split("e")
    scale = ""
    if -4 <= int(power) < 6:
        text = f"{float(f'{text}e{power}'):.{max(digits - 1 - int(power), 0)}f}"
    else:
        scale = f"×10{str(int(power)).translate(SUPERSCRIPT)}"
    if exact and "." in text:
        text = text.rstrip("0").rstrip(".")
    return text.replace("-", "−") + scale
