"""Numbers as text, with as many digits as their meaning needs."""

import math

from learners.arrays import Floats

MOST_DIGITS = 17  # these tell any two floats apart


def exactly(value: float) -> str:
    """The shortest text that reads back as `value`."""
    return repr(float(value)).removesuffix(".0")


def within(value: float, span: float) -> str:
    """`value` to a hundredth of the `span` over which it varies, and to two decimals at least."""
    decimals = 2 - math.floor(math.log10(span) + 0.5) if span > 0 else 2
    return f"{value:.{max(2, decimals)}f}"


def digits_to_tell_apart(rows: Floats) -> int:
    """The fewest significant digits, from three up, with which all the `rows` look different."""
    for digits in range(3, MOST_DIGITS):
        if len({tuple(f"{value:.{digits}g}" for value in row) for row in rows}) == len(rows):
            return digits
    return MOST_DIGITS
