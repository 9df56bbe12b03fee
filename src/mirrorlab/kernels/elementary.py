"""Elementary functions of packs, good to a few units in the last place.

The C library's take one number at a time and differ between platforms.
"""

import numpy as np

from mirrorlab.kernels.simd import Pack, kernel, multiply_add, polynomial, power_of_two, split

# log 2 in two parts; the first is short, so that its multiples are exact.
LOG_2_HEAD = 0.6931471803691238
LOG_2_TAIL = 1.9082149292705877e-10
LOG_2 = LOG_2_HEAD + LOG_2_TAIL
LOG2_E = 1.4426950408889634
ROUNDER = 1.5 * 2.0**52  # Adding and subtracting it rounds to a whole number.
BIAS = ROUNDER + 1023  # The same, and the sum's last bits are a float's exponent.

# Interpolants at Chebyshev points, whose errors are below 2·10⁻¹⁷.
EXPM1_RATIO = (
    *(1.0, 0.5000000000000006, 0.1666666666666667, 0.041666666666573066, 0.008333333333326136),
    *(0.001388888893251478, 0.00019841269874820627, 2.480150431378554e-05, 2.7557255400206422e-06),
    *(2.7626371065696354e-07, 2.5105217004720745e-08),
)
"""(eʳ − 1)/r, for |r| ≤ ½·log 2."""
ATANH_RATIO = (
    *(1.0, 0.33333333333333826, 0.1999999999965117, 0.1428571438032084, 0.11111098528363024),
    *(0.09091815840114664, 0.07656264074182095, 0.07404855180327638),
)
"""atanh(s)/s as a polynomial in s², for |s| ≤ 3 − 2√2."""
POWER_OF_TWO_RATIO = tuple(c * LOG_2 ** (k + 1) for k, c in enumerate(EXPM1_RATIO))
"""(2ʳ − 1)/r, for |r| ≤ ½."""


@kernel
def reduce_exponential(x: Pack) -> tuple[Pack, Pack, Pack]:
    """(2ᵏ, r, (eʳ − 1)/r) with x = k·log 2 + r. 2ᵏ is 0 where it would be denormal."""
    x = np.clip(x, -709.0, 710.0)
    biased = multiply_add(x, LOG2_E, BIAS)
    k = biased - BIAS
    r = multiply_add(k, -LOG_2_TAIL, multiply_add(k, -LOG_2_HEAD, x))
    return power_of_two(biased), r, polynomial(r, EXPM1_RATIO)


@kernel
def exp(x: Pack) -> Pack:
    scale, r, ratio = reduce_exponential(x)
    return scale * multiply_add(r, ratio, 1.0)


@kernel
def expm1(x: Pack) -> Pack:
    scale, r, ratio = reduce_exponential(x)
    return scale * (r * ratio) + (scale - 1.0)


@kernel
def scaled_log(x: Pack, of_two: float, of_e: float) -> Pack:
    """The multiple of log x that has these values at 2 and e.

    For x = m·2ᵏ, log x = k·log 2 + 2·atanh((m − 1)/(m + 1)).
    """
    m, k = split(x)
    edge = np.where(x == 0.0, -np.inf, np.where(x > 0.0, x, np.nan))
    k, s = np.where((x > 0.0) & (x < np.inf), k, edge), (m - 1.0) / (m + 1.0)
    return multiply_add(s * (2.0 * of_e), polynomial(s * s, ATANH_RATIO), k * of_two)


@kernel
def log(x: Pack) -> Pack:
    return scaled_log(x, LOG_2, 1.0)


@kernel
def power(x: Pack, exponent: float) -> Pack:
    """x to one exponent, for x ≥ 0."""
    if exponent == 1.0:
        return x
    if exponent == 2.0:
        return x * x
    if exponent == 0.5:
        return np.sqrt(x)
    y = np.clip(scaled_log(x, exponent, exponent * LOG2_E), -1023.0, 1024.0)  # The result is 2ʸ.
    biased = y + BIAS
    r = y - (biased - BIAS)
    return power_of_two(biased) * multiply_add(r, polynomial(r, POWER_OF_TWO_RATIO), 1.0)
