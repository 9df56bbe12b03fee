"""Whether gradient descent on a map is a mirror descent, and how near their steps are.

Gradient flow moves u along −Σgᵢ∇qᵢ, and under mirror descent x depends only on the start and on
∫g dt. So the order in which u follows the fields ∇qᵢ must not matter to x. It is enough that their
Lie brackets [∇qᵢ, ∇qⱼ] vanish, and it is needed that J sends them to 0. Both conditions are from
Li, Wang, Lee and Arora's "Implicit bias of gradient descent on reparametrized models: on
equivalence to mirror descent".

If J is invertible, both say that M = (JJᵀ)⁻¹, as a function of x, is a Hessian, so that
∂Mᵢⱼ/∂xₖ = ∂Mᵢₖ/∂xⱼ. Barakat, Kontogiannis, Pollatos, Panageas and Varvitsiotis call this Hessian
compatibility.
"""

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.cli.check.cube import FEW, ROUNDOFF, Cube
from mirrorlab.cli.check.report import Witness
from mirrorlab.formulas.mapping import Mapping


def clearest_bracket(cube: Cube) -> Witness | None:
    """A bracket that J does not send to 0, or else any that is not 0; None if all are 0."""
    jacobian, size, hessians = cube.jacobian, cube.jacobian_size, cube.hessians
    if not (np.abs(jacobian) > ROUNDOFF * size).any():
        raise ValueError(f"the map is constant in the range [{cube.low:g}, {cube.high:g}]")

    def turns(fields: Array, bends: Array) -> Array:
        """The derivative of ∇qⱼ along ∇qᵢ."""
        return np.einsum("pib,pjab->pija", fields, bends, optimize=True)

    def image(fields: Array, vectors: Array) -> Array:
        return np.einsum("pka,pija->pijk", fields, vectors, optimize=True)

    brackets = turns(jacobian, hessians)
    brackets = brackets - brackets.swapaxes(1, 2)
    noise = turns(size, abs(hessians)) + turns(abs(jacobian), cube.hessian_size)
    noise = ROUNDOFF * (noise + noise.swapaxes(1, 2))
    images = image(jacobian, brackets)
    image_noise = image(abs(jacobian), noise) + ROUNDOFF * image(size, abs(brackets))
    for excess, moves_x in [(abs(images) / image_noise, True), (abs(brackets) / noise, False)]:
        if (excess > 1).any():
            n, *pair, _ = map(int, np.unravel_index(np.nanargmax(excess), excess.shape))
            i, j = sorted(pair)
            bracket, moved = (
                np.where(abs(value) > error, value, 0.0)[n, i, j].tolist()
                for value, error in [(brackets, noise), (images, image_noise)]
            )
            u, x = cube.u[n].tolist(), cube.mapping.q(cube.u[n]).tolist()
            image_or_none = moved if moves_x else None
            return Witness(u=u, x=x, i=i + 1, j=j + 1, bracket=bracket, image=image_or_none)
    return None


def asymmetry(mapping: Mapping, u: list[float]) -> Witness:
    """The ∂Mᵢⱼ/∂xₖ and ∂Mᵢₖ/∂xⱼ that differ most at u, in units in which M's diagonal is 1."""
    slopes, unit = mapping.metric_slopes(u), np.sqrt(mapping.metric(u).diagonal())
    excess = np.abs(slopes - slopes.mT) / np.einsum("i,j,k", unit, unit, unit)
    i, j, k = map(int, np.unravel_index(excess.argmax(), excess.shape))
    both = float(slopes[i, j, k]) + 0, float(slopes[i, k, j]) + 0
    return Witness(u=u, x=mapping.q(u).tolist(), i=i + 1, j=j + 1, k=k + 1, derivatives=both)


def depends_on_start(cube: Cube) -> bool:
    """Whether JJᵀ, the inverse Hessian of R, differs between parameters that play the same x."""
    jacobian, hessians = cube.jacobian[:FEW], cube.hessians[:FEW]
    rows = jacobian / np.abs(jacobian).max(axis=2, keepdims=True).clip(1e-300)
    onto_kernel = np.eye(rows.shape[-1]) - np.linalg.pinv(rows, rtol=1e-9) @ rows
    change = np.einsum("pia,pjab,pbc->pijc", jacobian, hessians, onto_kernel, optimize=True)
    size = np.einsum("pia,pjab->pij", cube.jacobian_size[:FEW], cube.hessian_size[:FEW])[..., None]
    return bool((abs(change + change.swapaxes(1, 2)) > 1e-9 * (size + size.swapaxes(1, 2))).any())


def velocity(mapping: Mapping, u: Array, gradient: Array) -> Array:
    return -np.einsum("pia,pi->pa", mapping.jacobian(u), gradient)


def mirror_step(mapping: Mapping, u: Array, push: Array) -> Array:
    """The u′ with ∇R(q(u′)) = ∇R(q(u)) − push, where the fields commute.

    That is the flow of −Jᵀ·push for the time 1, which Runge and Kutta's step gives to O(push⁵).
    """
    first = velocity(mapping, u, push)
    second = velocity(mapping, u + first / 2, push)
    third = velocity(mapping, u + second / 2, push)
    fourth = velocity(mapping, u + third, push)
    return u + (first + 2 * second + 2 * third + fourth) / 6


def one_step_gaps(cube: Cube, etas: Array) -> Array:
    """The worst distance between the two algorithms' steps at each η; 0 if it is only rounding.

    At η = 1 each probe would move u by the length over which J changes, and x by one unit.
    """
    mapping, u = cube.mapping, cube.points(margin=0.1)
    jacobian = mapping.jacobian(u)
    directions = np.random.default_rng(1).normal(size=(len(u), mapping.dim))
    gradient = directions / abs(jacobian).max(axis=2).clip(1e-300)
    bends = np.einsum("piab,pi->pab", mapping.hessians(u), gradient)
    crossing = abs(velocity(mapping, u, gradient)).max(axis=1) / (cube.high - cube.low)
    gradient /= np.maximum(abs(bends).max(axis=(1, 2)), crossing)[:, None].clip(1e-300)
    move = velocity(mapping, u, gradient)
    unit = np.linalg.norm(np.einsum("pia,pa->pi", jacobian, move), axis=1).clip(1e-300)
    spread = np.einsum("pia,pa->pi", abs(jacobian), abs(u))
    rounding = 1e-13 * (np.abs(mapping.q(u)) + spread).max(axis=1)
    mirror = np.array([mirror_step(mapping, u, eta * gradient) for eta in etas])
    gaps = np.linalg.norm(mapping.q(mirror) - mapping.q(u + etas[:, None, None] * move), axis=-1)
    return np.where(gaps > rounding, gaps / unit, 0.0).max(axis=1)
