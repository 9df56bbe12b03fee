"""Mehrotra's primal–dual interior-point method, for losses that are a maximum over y.

It finds the x of a domain that minimizes the greatest y·(b − Ax) − ½κ‖y‖² over a box of y. Squared
errors have κ = 1 and no limits on y, and hinge losses have κ = 0. Any y gives a lower bound.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.domains.balls import L1Ball
from mirrorlab.domains.base import Domain
from mirrorlab.domains.boxes import Box
from mirrorlab.domains.projections.euclidean import project
from mirrorlab.losses.solvers.gram import gram, is_wide, ridge

MOST_STEPS = 1000
"""A few dozen are usual. A separator of rows whose sizes differ a millionfold takes hundreds."""
TO_BOUNDARY = 0.995


def is_point(domain: Domain) -> bool:
    """Whether the domain is one point, but for rounding, and so has no interior."""
    low, high = domain.bounds
    return high - low <= 1e-14 * abs(low) < np.inf


class State(NamedTuple):
    """An iterate, or a change in one.

    The unknowns are z, y and the price of the domain's constraint. z is x itself, or on an ℓ₁ ball
    its positive and its negative part. Each finite bound on them has a slack and a multiplier.
    """

    unknowns: Array
    slacks: Array
    multipliers: Array

    def gap(self) -> float:
        """What the duality gap is once the equations hold."""
        return float(self.slacks @ self.multipliers)

    def moved(self, change: "State", length: float) -> "State":
        return State(*(now + length * by for now, by in zip(self, change, strict=True)))

    def longest(self, change: "State") -> float:
        """The share of a step, up to 1, that keeps every slack and multiplier positive."""
        falls = change.slacks / self.slacks, change.multipliers / self.multipliers
        return 1 / max(1.0, -falls[0].min(), -falls[1].min())


class CentralPath:
    """Iterates that stay strictly inside every bound, in a domain of more than one point."""

    def __init__(self, matrix: Array, targets: Array, domain: Domain, limits: Array | None) -> None:
        """`limits` holds the lower and the upper ends of y, for κ = 0."""
        (low, high), rule = domain.bounds, domain.constraint
        # A constraint implies the upper bounds, and on a ball about 0 the lower ones.
        if isinstance(domain, L1Ball):
            matrix = np.hstack([matrix, -matrix])
            z, ends = np.full(2 * domain.dim, high / (2 * domain.dim + 1)), [0.0, np.inf]
        elif rule:
            z, ends = domain.centre(), [low if low >= 0 else -np.inf, np.inf]
        else:
            z, ends = Box(domain.dim, low, high).centre(), [low, high]
        self.matrix, self.targets, self.domain = matrix, targets, domain
        residual, self.kappa = targets - matrix @ z, float(limits is None)
        if limits is None:
            y, limits = residual, np.outer([-np.inf, np.inf], np.ones(len(targets)))
            row_loss = np.mean(y**2)
        else:
            y, row_loss = limits.mean(axis=0), np.ptp(limits, axis=0).mean()
        # The multipliers start at the size of the forces that they may have to balance.
        room = np.abs(z[0] - ends).max(where=np.isfinite(ends), initial=0)
        force = np.abs(y @ matrix) + row_loss / (1 + np.abs(z) + room)
        price = force.mean() * high * (1 + domain.dim**0.5) if rule else 0.0
        price_ends = [0.0 if rule and not rule.equality else -np.inf, np.inf]
        # In these tables, the rows are the lower and the upper side, and the columns the unknowns.
        bounds = np.column_stack([np.outer(ends, np.ones(len(z))), limits, price_ends])
        on_rows = 1 + np.maximum([-residual, residual], 0)
        multipliers = np.column_stack([[force] * 2, on_rows, [-self.constraint(z)[0]] * 2])
        unknowns, finite = np.concatenate([z, y, [price]]), np.isfinite(bounds)
        sides, self.bounded = np.nonzero(finite)
        self.signs = 1.0 - 2.0 * sides
        self.now = State(unknowns, np.abs(unknowns - bounds)[finite], multipliers[finite])

    def approach(self, aim: float) -> Iterator[tuple[Array, Array]]:
        """x and y after each step, until the gap is far below `aim`."""
        for _ in range(MOST_STEPS):
            self.advance(aim)
            (z, y, _), dim = self.parts(self.now.unknowns), self.domain.dim
            yield project(self.domain, z[:dim] - z[dim:] if len(z) > dim else z), y
            if not self.now.gap() > 1e-9 * aim:
                break

    def parts(self, values: np.ndarray) -> tuple[Array, Array, float]:
        """Those of z, y and the price."""
        size = self.matrix.shape[1]
        return values[:size], values[size:-1], values[-1]

    def constraint(self, unknowns: Array) -> tuple[float, Array, Array]:
        """Σ|zᵢ|ᵖ/level − 1, its gradient, and the diagonal of its Hessian."""
        z = self.parts(unknowns)[0]
        if not (rule := self.domain.constraint):
            return 0.0, 0 * z, 0 * z
        terms, first, second = np.divide(rule.terms(np.abs(z).clip(1e-100)), rule.level)
        return terms.sum() - 1, np.sign(z) * first, second

    def advance(self, aim: float) -> None:
        """One step: a prediction that aims at the optimum, and a correction towards the path."""
        now, gap = self.now, self.now.gap()
        violation, normal, bend = self.constraint(now.unknowns)
        newton = self.linearized(violation, normal, bend)
        change = newton(0 * now.slacks)
        predicted = now.moved(change, length := now.longest(change)).gap()
        # Below the aim, the gap must wait for the equations, which it makes ever harder to solve.
        goal = max(gap * (predicted / gap) ** 3, min(gap, aim) / 2) / len(now.slacks)
        change = newton(goal - length * change.slacks * change.multipliers)
        length = TO_BOUNDARY * now.longest(change)
        # A high power is far above its tangent after a long step.
        while self.constraint(now.unknowns + length * change.unknowns)[0] > max(violation, 0) + 0.5:
            length *= 0.7
        self.now = now.moved(change, length)

    def linearized(self, violation: float, normal: Array, bend: Array) -> Callable[[Array], State]:
        """Newton's step, as a function of the products of slack and multiplier that it aims at.

        A bound adds its multiplier over its slack to the stiffness of its unknown, and pushes it.
        """
        now, (z, y, price) = self.now, self.parts(self.now.unknowns)
        shortfall = self.targets - self.matrix @ z - self.kappa * y
        forces = np.concatenate([y @ self.matrix - price * normal, shortfall, [violation]])
        ratios = now.multipliers / now.slacks
        of_z, of_y, of_price = self.parts(np.bincount(self.bounded, ratios, len(forces)))
        solve = saddle(self.matrix, of_z + price * bend, of_y + self.kappa)
        z_per_price, y_per_price = solve(normal, 0 * y)
        stiffness = of_price + normal @ z_per_price if self.domain.constraint else 1.0

        def newton(products: Array) -> State:
            pushes = products / now.slacks
            pushed = forces + np.bincount(self.bounded, self.signs * pushes, len(forces))
            on_z, on_y, on_price = self.parts(pushed)
            z, y = solve(on_z, on_y)
            price = (on_price + normal @ z) / stiffness
            change = np.concatenate([z - price * z_per_price, y - price * y_per_price, [price]])
            slacks = self.signs * change[self.bounded]
            return State(change, slacks, pushes - ratios * slacks - now.multipliers)

        return newton


def saddle(matrix: Array, of_z: Array, of_y: Array) -> Callable[[Array, Array], tuple[Array, ...]]:
    """(f, g) ↦ the (z, y) with of_z·z − Aᵀy = f and Az + of_y·y = g, by the smaller Gram matrix."""
    if is_wide(matrix):
        transposed = saddle(-matrix.T, of_y, of_z + ridge(of_z + (1 / of_y) @ matrix**2, 1e-15))
        return lambda f, g: transposed(g, f)[::-1]
    square = gram(matrix, 1 / of_y) + np.diag(of_z)
    square += np.diag(ridge(square.diagonal(), 1e-14))
    scales = square.diagonal() ** -0.5
    square *= np.outer(scales, scales)

    def solve(f: Array, g: Array) -> tuple[Array, Array]:
        z = scales * np.linalg.solve(square, scales * (f + (g / of_y) @ matrix))
        return z, (g - matrix @ z) / of_y

    return solve
