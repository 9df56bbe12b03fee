"""Elementary functions of packs, good to a few units in the last place.

The C library's take one number at a time and differ between platforms.
"""

import math

import numpy as np

from mirrorlab.kernels.simd import Pack, kernel, multiply_add, polynomial, power_of_two, split

# log 2 in two parts; the first is short, so that its multiples are exact.
LOG_2_HEAD = 0.6931471803691238
LOG_2_TAIL = 1.9082149292705877e-10
LOG_2 = LOG_2_HEAD + LOG_2_TAIL
LOG2_E = 1.4426950408889634
ROUNDER = 1.5 * 2.0**52  # Adding and subtracting it rounds to a whole number.

EXPM1_SERIES = tuple(1 / math.factorial(k) for k in range(1, 14))
ATANH_SERIES = tuple(1 / k for k in range(1, 22, 2))


@kernel
def reduce_exponential(x: Pack) -> tuple[Pack, Pack, Pack]:
    """(2ᵏ, r, (eʳ − 1)/r) with x = k·log 2 + r. 2ᵏ is 0 where it would be denormal."""
    x = np.clip(x, -709.0, 710.0)
    k = multiply_add(x, LOG2_E, ROUNDER) - ROUNDER
    r = multiply_add(k, -LOG_2_TAIL, multiply_add(k, -LOG_2_HEAD, x))
    return power_of_two(k), r, polynomial(r, EXPM1_SERIES)


@kernel
def exp(x: Pack) -> Pack:
    scale, r, ratio = reduce_exponential(x)
    return scale * multiply_add(r, ratio, 1.0)


@kernel
def expm1(x: Pack) -> Pack:
    scale, r, ratio = reduce_exponential(x)
    return scale * (r * ratio) + (scale - 1.0)


@kernel
def log(x: Pack) -> Pack:
    """k·log 2 + 2·atanh((m − 1)/(m + 1)), for x = m·2ᵏ."""
    m, k = split(x)
    s = (m - 1.0) / (m + 1.0)
    value = multiply_add(2.0 * s, polynomial(s * s, ATANH_SERIES), k * LOG_2)
    edge = np.where(x == 0.0, -np.inf, np.where(x > 0.0, x, np.nan))
    return np.where((x > 0.0) & (x < np.inf), value, edge)


@kernel
def power(x: Pack, exponent: float) -> Pack:
    """x to one exponent, for x ≥ 0."""
    if exponent == 1.0:
        return x
    if exponent == 2.0:
        return x * x
    if exponent == 0.5:
        return np.sqrt(x)
    return exp(exponent * log(x))
