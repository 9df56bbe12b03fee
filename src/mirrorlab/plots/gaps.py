"""A panel of worst one-step gaps against the step size, with their fitted exponents."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from mirrorlab.plots import style

GAP_LABEL = "worst one-step gap ‖OMD − OGD‖₂"
POWERS = {1.0: "$η$", 1.5: "$η^{3/2}$", 2.0: "$η^2$"}


def gap_panel(axes: Axes, curves: Iterable[tuple[xr.Dataset, dict[str, Any]]]) -> None:
    """Each curve is a fit with its line's style. Step sizes beyond the fit are shaded."""
    axes.set(xscale="log", yscale="log")
    lines, texts = [], []
    for fit, line in curves:
        lines += axes.plot(fit.eta, fit.gap.where(fit.gap > 0), **{"linewidth": 0.9, **line})
        estimate = f"{float(fit.exponent):.3f} ± {float(fit.uncertainty):.3f}"
        texts.append(estimate if np.isfinite(fit.exponent) else "none: no gap")
    eta = fit.eta.values
    axes.set(xlim=(eta[0] / 1.5, eta[-1] * 1.5), xlabel="step size η")
    if fit.fit_up_to < eta[-1]:
        axes.axvspan(
            float(fit.fit_up_to), eta[-1] * 1.5, color="0.95", zorder=0, label="not fitted"
        )
    axes.legend(
        lines, texts, title="exponent", loc="lower right", handlelength=1.2, borderaxespad=0.1
    )


def guides(axes: Axes, gap: xr.DataArray, powers: Iterable[float]) -> None:
    """Named slopes that meet a little above the widest of the gaps."""
    eta, top = gap.eta.values, 4 * float(gap.max())
    for power in powers if top else ():
        style.slope(axes, eta, (eta[-1], top), power)
        at = eta[0] * (eta[-1] / eta[0]) ** 0.2
        axes.text(at, top * (at / eta[-1]) ** power, POWERS[power], ha="right", va="bottom")
