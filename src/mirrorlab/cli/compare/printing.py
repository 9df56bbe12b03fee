"""What `mirrorlab compare` prints."""

import math
from typing import Any

import pandas as pd
import xarray as xr

from mirrorlab.domains.base import Domain
from mirrorlab.tables.defaults import meaning_of_weights
from mirrorlab.tables.loss_table import LossTable
from mirrorlab.tables.play import display_name
from mirrorlab.tables.spec import TableSpec

FORMAT = 1
"""The version of the JSON object and of the dataset."""
SHOWN = 10
"""The most coordinates whose weights are printed."""
SCORES = {"wealth": "wealth", "rmse": "RMSE", "mistakes": "mistakes"}
FIT_FREELY = "To fit freely, give --geometry euclidean --domain unconstrained --intercept"
SCALED = "The runs are on scaled columns. The weights are in the file's units."

Summary = dict[str, Any]
"""The JSON object."""


def summarize(
    spec: TableSpec, table: LossTable, runs: xr.Dataset, domain: Domain, is_default_eta: bool
) -> Summary:
    last, rounds = runs.isel(round=-1, horizon=-1), table.losses.rounds

    def scores(loss: float, mistakes: xr.DataArray | None) -> dict[str, float | None]:
        if mistakes is not None:
            return {"mistakes": int(mistakes)}
        if spec.kind == "regression":
            return {"rmse": math.sqrt(2 * max(loss, 0) / rounds)}
        if spec.is_portfolio:
            return {"wealth": math.exp(-loss) if abs(loss) < 700 else None}
        return {}

    def outcome(algorithm: str) -> Summary:
        own = last.sel(algorithm=algorithm)
        return {
            "cumulative_loss": float(own.cumulative_loss),
            "regret": float(own.regret),
            **scores(float(own.cumulative_loss), own.get("mistakes")),
            "last_point": own.x.values.tolist(),
        }

    rival = "comparator" if "comparator_loss" in runs else "best_fixed"
    loss, algorithms = float(last[f"{rival}_loss"]), runs.algorithm.values.tolist()
    rivals = {"loss": loss, **scores(loss, last.get(f"{rival}_mistakes"))}
    return {
        "format": FORMAT,
        "file": spec.source,
        "kind": spec.kind,
        **({"loss": spec.loss or "logistic"} if spec.kind == "classification" else {}),
        "rounds": rounds,
        "dim": table.losses.dim,
        "columns": table.columns,
        "target": table.target,
        "notes": table.notes,
        **runs.attrs,
        "weights": SCALED if "scale" in runs else meaning_of_weights(spec, domain),
        **({"scales": runs.scale.values.tolist()} if "scale" in runs else {}),
        "eta": float(runs.eta),
        "eta_is_default": is_default_eta,
        "algorithms": algorithms,
        **{name: outcome(name) for name in algorithms},
        **{f"{rival}_{name}": score for name, score in rivals.items()},
        f"{rival}_point": last[f"{rival}_point"].values.tolist(),
        **{key: float(last[key]) for key in ("optimality_gap", "free_fit_loss") if key in last},
        "max_distance": float(runs.distance.max()),
    }


def as_text(summary: Summary, table: LossTable) -> str:
    rival = "comparator" if "comparator_loss" in summary else "best_fixed"
    loss = f", with the {summary['loss']} loss" if "loss" in summary else ""
    eta = summary.get("schedule", f"{summary['eta']:g}")
    default = " (the default; see --eta)" * summary["eta_is_default"]
    lines = [
        f"{summary['file']}: {summary['rounds']:,} rounds of {summary['kind']}{loss}",
        *(f"  {line}" for line in table.account()),
        f"{summary['geometry']} on {summary['domain']}, η = {eta}{default}",
        "",
        _outcomes(summary, rival),
    ]
    if (free := summary.get("free_fit_loss")) is not None:
        how = "With free weights" if summary["target"] else "With no floor"
        shown = 0 if abs(free) < 1e-6 * abs(summary["best_fixed_loss"]) else free
        lines.append(f"The domain holds the best point back. {how}, the loss falls to {shown:.6g}.")
    lines += ["", _weights(summary, rival)]
    if summary["weights"]:
        lines += [summary["weights"], *[FIT_FREELY] * (summary["kind"] == "regression")]
    lines += ["", f"Largest distance between OMD's and OGD's points: {summary['max_distance']:.3g}"]
    if (gap := summary.get("optimality_gap")) is not None:
        lines.append(f"The best fixed loss is within {gap:.1g} of the true minimum.")
    return "\n".join(lines)


def _outcomes(summary: Summary, rival: str) -> str:
    scores = {key: heading for key, heading in SCORES.items() if key in summary["omd"]}
    keys = ["cumulative_loss", "regret", *scores]
    rows = {display_name(n): [summary[n][key] for key in keys] for n in summary["algorithms"]}
    rivals = (summary[f"{rival}_{key}"] for key in scores)
    rows[rival.replace("_", " ")] = [summary[f"{rival}_loss"], 0, *rivals]
    for row in rows.values():  # Only a wealth beyond floats is None.
        row[:] = [f"exp({-row[0]:.6g})" if value is None else f"{value:.9g}" for value in row]
    headings = ["total loss", "regret", *scores.values()]
    return pd.DataFrame(rows, headings).T.to_string(col_space=12)


def _weights(summary: Summary, rival: str) -> str:
    """The coordinates on which the comparator is largest, in the table's order."""
    points = {rival.replace("_", " "): summary[f"{rival}_point"]}
    points |= {f"{display_name(n)}, last": summary[n]["last_point"] for n in summary["algorithms"]}
    weights = pd.DataFrame(points)
    sizes = weights.mul(summary.get("scales", 1), axis="index").abs().round(6)
    largest = sizes.nlargest(SHOWN, [*points]).index.sort_values()
    shown = weights.set_axis(summary["columns"]).iloc[largest]
    if len(shown) < len(weights):
        shown.columns.name = f"largest {SHOWN} of {len(weights)}"
    style = "{:.4g}" if "scales" in summary else "{:.4f}"
    return shown.to_string(float_format=style.format, col_space=12)
