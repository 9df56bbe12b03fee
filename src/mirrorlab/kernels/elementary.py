"""Elementary functions of packs, good to a few units in the last place.

The C library's take one number at a time and differ between platforms.
"""

import numpy as np

from mirrorlab.kernels.simd import (
    Pack,
    kernel,
    multiply_add,
    polynomial,
    power_of_two,
    split,
    spread,
)

LOG_2 = 0.6931471805599453
LOG2_E = 1.4426950408889634
LOG2_E_TAIL = 2.0355273740931033e-17  # log₂e less the float nearest to it.
GREATEST = float(np.finfo(float).max)
HUGE = 1e300  # Stands for ∞ where two of them may meet.
ROUNDER = 1.5 * 2.0**52  # Adding and subtracting it rounds to a whole number.
BIAS = ROUNDER + 1023  # The same, and the sum's last bits are a float's exponent.

# Interpolants at Chebyshev points, whose errors are below 2·10⁻¹⁷.
POWER_OF_TWO_RATIO = (
    *(0.6931471805599453, 0.24022650695910097, 0.0555041086648216, 0.009618129107606888),
    *(0.0013333558146416936, 0.0001540353044173605, 1.525273382983612e-05, 1.321544258792169e-06),
    *(1.0178062445845774e-07, 7.072585949269223e-09, 4.4549605981865186e-10),
)
"""(2ʳ − 1)/r, for |r| ≤ ½."""
POWER_OF_TWO = (1.0, *POWER_OF_TWO_RATIO)
ATANH_RATIO = (
    *(1.0, 0.33333333333333826, 0.1999999999965117, 0.1428571438032084, 0.11111098528363024),
    *(0.09091815840114664, 0.07656264074182095, 0.07404855180327638),
)
"""atanh(s)/s as a polynomial in s², for |s| ≤ 3 − 2√2."""


@kernel
def reduce_exponential(x: Pack) -> tuple[Pack, Pack, Pack]:
    """(2ᵏ, r, (2ʳ − 1)/r) with x·log₂e = k + r. 2ᵏ is 0 where it would be denormal."""
    x = np.clip(x, -709.0, 710.0)
    biased = multiply_add(x, LOG2_E, BIAS)
    r = multiply_add(x, LOG2_E_TAIL, multiply_add(x, LOG2_E, BIAS - biased))
    return power_of_two(biased), r, polynomial(r, POWER_OF_TWO_RATIO)


@kernel
def exp(x: Pack) -> Pack:
    scale, r, ratio = reduce_exponential(x)
    return scale * multiply_add(r, ratio, 1.0)


@kernel
def expm1(x: Pack) -> Pack:
    scale, r, ratio = reduce_exponential(x)
    return scale * (r * ratio) + (scale - 1.0)


@kernel
def reduce_logarithm(x: Pack) -> tuple[Pack, Pack, Pack]:
    """(k, s, atanh(s)/s) with log x = k·log 2 + 2·atanh(s). k carries an infinite or NaN result."""
    m, k = split(x)
    k = np.maximum(k, x - GREATEST)  # This changes k only for x = ∞.
    k, s = np.where(x > 0.0, k, np.where(x == 0.0, -np.inf, np.nan)), (m - 1.0) / (m + 1.0)
    return k, s, polynomial(s * s, ATANH_RATIO)


@kernel
def log(x: Pack) -> Pack:
    k, s, ratio = reduce_logarithm(x)
    return multiply_add(2.0 * s, ratio, k * LOG_2)


@kernel
def power(x: Pack, exponent: float) -> Pack:
    """x to one exponent, for x ≥ 0. It is 2ʸ, and the polynomial does not wait for y's clip."""
    if exponent == 1.0:
        return x
    if exponent == 2.0:
        return x * x
    if exponent == 0.5:
        return np.sqrt(x)
    (k, s, ratio), factor = reduce_logarithm(x), np.clip(spread(exponent), -HUGE, HUGE)
    y = multiply_add(s * (2.0 * LOG2_E * factor), ratio, np.clip(k * factor, -HUGE, HUGE))
    whole = np.rint(y)
    scale = power_of_two(np.clip(whole, -1023.0, 1024.0) + BIAS)
    return scale * polynomial(y - whole, POWER_OF_TWO)
