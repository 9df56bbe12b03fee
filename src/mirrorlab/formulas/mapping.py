"""A map x = q(u) that may mix coordinates, with its derivatives."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from mirrorlab.arguments import Array
from mirrorlab.formulas.calculus import derivative
from mirrorlab.formulas.expression import Evaluator, Expression
from mirrorlab.formulas.parser import Parameters, parse

MOST_COORDINATES = 12


class Mapping:
    """One formula for each coordinate of x. Points lie along the last axis.

    >>> Mapping(["u", "v + c*u^2"], ["u", "v"], {"c": 1}).jacobian([3, 0])
    array([[1., 0.],
           [6., 1.]])
    """

    def __init__(
        self, formulas: list[str], variables: list[str], parameters: Parameters, advice: str = ""
    ) -> None:
        if not 0 < len(formulas) <= MOST_COORDINATES:
            raise ValueError(f"give 1 to {MOST_COORDINATES} formulas, one a coordinate")
        self.formulas, self.variables, self.dim = formulas, variables, len(formulas)
        self.expressions = parse(formulas, variables, parameters, advice=advice)
        self.slopes = [derivative(q, u) for q in self.expressions for u in self.variables]
        self.values = Evaluator(self.expressions, self.variables)
        self.first = Evaluator(self.slopes, self.variables)

    @cached_property
    def bends(self) -> list[Expression]:
        return [derivative(slope, u) for slope in self.slopes for u in self.variables]

    def tensor(self, evaluator: Evaluator, u: ArrayLike, rank: int) -> Array:
        """The evaluator's values, with one index for x and `rank` − 1 for u."""
        u = np.asarray(u, dtype=float)
        return evaluator(*u.T).T.reshape(*u.shape[:-1], self.dim, *u.shape[-1:] * (rank - 1))

    def q(self, u: ArrayLike) -> Array:
        return self.tensor(self.values, u, 1)

    def jacobian(self, u: ArrayLike) -> Array:
        """Jᵢₐ = ∂xᵢ/∂uₐ."""
        return self.tensor(self.first, u, 2)

    def hessians(self, u: ArrayLike) -> Array:
        return self.tensor(Evaluator(self.bends, self.variables), u, 3)

    def require_regular(self, start: Array) -> None:
        """Refuse a start at which some coordinate is undefined, or could never move."""
        place = ", ".join(
            f"{n} = {value:g}" for n, value in zip(self.variables, start, strict=True)
        )
        for formula, x, slopes in zip(
            self.formulas, self.q(start), self.jacobian(start), strict=True
        ):
            if not np.isfinite(x + slopes).all():
                raise ValueError(f"{formula} or its gradient is not finite at the initial {place}")
            if not slopes.any():
                raise ValueError(
                    f"{formula} is singular at the initial {place}: its gradient is 0, "
                    "so gradient descent would never move"
                )

    def metric(self, u: ArrayLike) -> Array:
        """M = (JJᵀ)⁻¹. Gradient descent on u moves x by −η·M⁻¹g, to first order."""
        inverse = np.linalg.inv(self.jacobian(u))
        return inverse.mT @ inverse

    def metric_slopes(self, u: ArrayLike) -> Array:
        """∂Mᵢⱼ/∂xₖ. M is the Hessian of a regularizer exactly if this is symmetric in j and k.

        With K = J⁻¹, M = KᵀK and ∂K/∂xₖ = −K·(∂J/∂xₖ)·K.
        """
        inverse = np.linalg.inv(self.jacobian(u))
        turned = np.einsum("...mab,...bk->...mak", self.hessians(u), inverse)
        turned = np.einsum("...mak,...aj->...mjk", turned, inverse)
        half = np.einsum("...im,...mjk->...ijk", inverse.mT @ inverse, turned)
        return -(half + half.swapaxes(-3, -2))
