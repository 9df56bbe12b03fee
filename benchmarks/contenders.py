"""Each contender takes a cell and its rows, and returns the call to time.

That call gives each run's last point played and total loss. The peers keep nothing else, while
mirrorlab also records its usual hundred rounds.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from benchmarks.cells import HIGH, LOW, TAU, Cell

Call = Callable[[], tuple[np.ndarray, np.ndarray]]
A = 1 - TAU / 2


class Formulas(NamedTuple):
    link: Any
    primal: Any
    """From the dual step to its Bregman projection."""
    q: Any
    q_inverse: Any
    slope: Any
    nearest: Any
    """The Euclidean projection in u."""


def formulas(xp: Any, geometry: str) -> Formulas:
    """The closed forms, for NumPy or jax.numpy."""

    def softmax(z: Any) -> Any:
        weights = xp.exp(z - z.max(axis=-1, keepdims=True))
        return weights * (1 / weights.sum(axis=-1, keepdims=True))

    def onto_sphere(v: Any) -> Any:
        v = xp.maximum(v, 0)
        return v * (2 / xp.sqrt((v * v).sum(axis=-1, keepdims=True)))

    return {
        "entropy": Formulas(
            xp.log, softmax, lambda u: u * u / 4, lambda x: 2 * x**0.5, lambda u: u / 2, onto_sphere
        ),
        "log barrier": Formulas(
            lambda x: -1 / x,
            lambda z: -1 / xp.clip(z, -1 / LOW, -1 / HIGH),
            xp.exp,
            xp.log,
            xp.exp,
            lambda v: xp.clip(v, np.log(LOW), np.log(HIGH)),
        ),
        "tempered": Formulas(  # Written for τ = ½, where the link is a square root.
            lambda x: 2 * xp.sqrt(x),
            lambda z: xp.square(xp.clip(z / 2, LOW**0.5, HIGH**0.5)),
            lambda u: (A * u) ** (1 / A),
            lambda x: x**A / A,
            lambda u: (A * u) ** (1 / A - 1),
            lambda v: xp.clip(v, LOW**A / A, HIGH**A / A),
        ),
    }[geometry]


def with_mirrorlab(cell: Cell, rows: np.ndarray) -> Call:
    import mirrorlab as ml

    losses = (ml.LinearLosses if cell.loss == "linear" else ml.PortfolioLosses)(rows)
    setting = cell.setting()

    def call() -> tuple[np.ndarray, np.ndarray]:
        result = ml.run(cell.algorithm, *setting, losses, cell.etas, regret=False)
        return result.x.values[:, -1], result.cumulative_loss.values[:, -1]

    return call


def with_jaxopt(cell: Cell, rows: np.ndarray) -> Call:
    """jaxopt's solvers under jit, scan and vmap, in float64, with the rows on the device."""
    import jax
    import jax.numpy as jnp
    from jaxopt import MirrorDescent, ProjectedGradient

    jax.config.update("jax_enable_x64", True)
    forms, is_omd = formulas(jnp, cell.geometry), cell.algorithm == "omd"
    point = (lambda x: x) if is_omd else forms.q

    def loss(state: Any, row: Any) -> Any:
        product = (row * point(state)).sum()
        return product if cell.loss == "linear" else -jnp.log(product)

    def play(eta: Any, rows: Any, last_row: Any) -> Any:
        options = {"fun": loss, "stepsize": lambda _: eta}
        if is_omd:
            step = MirrorDescent.make_projection_grad(lambda z, _: forms.primal(z), forms.link)
            solver = MirrorDescent(projection_grad=step, **options)
        else:
            nearest = {"projection": lambda v, _: forms.nearest(v), "acceleration": False}
            solver = ProjectedGradient(**nearest, **options)
        start = jnp.asarray(cell.start if is_omd else forms.q_inverse(cell.start))
        fresh = solver.init_state(start, None, rows[0])

        def one_round(carry: Any, row: Any) -> Any:
            state, total = carry
            following = solver.update(state, fresh, None, row).params
            return (following, total + loss(state, row)), None

        (last, total), _ = jax.lax.scan(one_round, (start, 0.0), rows)
        return point(last), total + loss(last, last_row)

    compiled = jax.jit(jax.vmap(play, (0, None, None)) if cell.runs > 1 else play)
    arguments = jnp.asarray(cell.etas.squeeze()), jnp.asarray(rows[:-1]), jnp.asarray(rows[-1])

    def call() -> tuple[np.ndarray, np.ndarray]:
        x, total = compiled(*arguments)
        return np.atleast_2d(x), np.atleast_1d(total)

    return call


def with_numpy(cell: Cell, rows: np.ndarray) -> Call:
    """A Python loop over rounds, vectorized over runs and coordinates."""
    forms, eta = formulas(np, cell.geometry), cell.etas[:, None]

    def call() -> tuple[np.ndarray, np.ndarray]:
        following = np.tile(cell.start, (cell.runs, 1))
        u, total = forms.q_inverse(following), np.zeros(cell.runs)
        for row in rows:
            x = following
            product = x @ row
            total += product if cell.loss == "linear" else -np.log(product)
            push = eta * row if cell.loss == "linear" else -eta / product[:, None] * row
            if cell.algorithm == "omd":
                following = forms.primal(forms.link(x) - push)
            else:
                u = forms.nearest(u - push * forms.slope(u))
                following = forms.q(u)
        return x, total

    return call
