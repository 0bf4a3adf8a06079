"""Estimates with intervals. Resampling is seeded, so the same data give the same interval.

Means come from Rubin's Bayesian bootstrap, which gives the samples random weights. No resampling
can show an event that the samples missed, so each end of an interval also weighs one imagined
sample at that end's limit. It counts for half a sample where events look rare, as in Jeffreys'
interval for a share, and for next to nothing where the samples are evenly spread.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from worlds.arrays import Floats

Limits = tuple[float, float]  # the least and the most that a sample can be

RESAMPLES = 2000
BLOCK = 1024  # samples weighted at once, to bound memory
ANY: Limits = (-np.inf, np.inf)
POSITIVE: Limits = (0.0, np.inf)


class Estimate(NamedTuple):
    """A value, its interval and the sample size. What does not exist is None."""

    value: float | None
    low: float | None
    high: float | None
    n: int


@dataclass(frozen=True)
class Draws:
    """Plausible values of a mean: `lows` allow for a missed low sample, and `highs` a high one.

    Draws from equally many samples share their random weights, so arithmetic keeps pairs paired.
    """

    value: float
    lows: Floats  # (RESAMPLES,)
    highs: Floats
    n: int
    level: float = 0.95

    def __sub__(self, other: "Draws") -> "Draws":
        lows, highs = self.lows - other.highs, self.highs - other.lows
        return Draws(self.value - other.value, lows, highs, self.n, self.level)

    def __or__(self, other: "Draws") -> "Draws":
        """The wider of two accounts of the same value, at each end."""
        lows, highs = np.minimum(self.lows, other.lows), np.maximum(self.highs, other.highs)
        return Draws(self.value, lows, highs, self.n, self.level)

    def estimate(self) -> Estimate:
        if self.n < 2 or not np.isfinite(self.value):
            return Estimate(_finite(self.value), None, None, self.n)
        tail = (1 - self.level) / 2
        low = min(np.quantile(self.lows, tail, method="nearest"), self.value)
        high = max(np.quantile(self.highs, 1 - tail, method="nearest"), self.value)
        return Estimate(self.value, _finite(low), _finite(high), self.n)


def mean(samples: ArrayLike, limits: Limits = ANY, level: float = 0.95) -> Estimate:
    """The mean of independent samples, none of which could lie outside `limits`."""
    return draw(samples, limits, level).estimate()


def consumption(amounts: ArrayLike) -> Estimate:
    """The mean of what runs used up. If all used the same, that is a budget and has no interval."""
    estimate = mean(amounts, POSITIVE)
    return estimate if np.ptp(amounts) else estimate._replace(low=None, high=None)


def draw(
    amounts: ArrayLike,
    limits: Limits,
    level: float = 0.95,
    per: ArrayLike = 1.0,
    pooled: float = 1.0,
) -> Draws:
    """Draws of the total of `amounts` over the total of `per`, which by default is their mean.

    If each sample adds up several independent ones, such as episodes, `pooled` says how many.
    """
    amounts = np.asarray(amounts, dtype=float)
    sizes = np.broadcast_to(np.asarray(per, dtype=float), amounts.shape)
    counted = sizes > 0
    n = int(np.count_nonzero(counted))
    value = float(amounts.sum() / sizes.sum()) if n else np.nan
    if n < 2 or not np.isfinite(value):
        lows, highs = (np.full(RESAMPLES, limit) for limit in limits)
        return Draws(value, lows, highs, len(amounts), level)

    total, surplus = _weighted_sums(np.array([sizes, amounts - value * sizes]))
    widening = _student(n, level) * ((n + 1) / (n - 1)) ** 0.5  # This makes it Student's interval.
    shifts = surplus / total * widening
    rates = amounts[counted] / sizes[counted]

    def towards(limit: float, floor: float) -> Floats:
        means, end = value + shifts, limit
        if np.isinf(limit):
            end = np.sign(limit) * max(4 * abs(rates).max(), 2)
            # Counts and lengths have long tails: the larger their mean, the more it scatters.
            means += shifts**2 / (2 * (value - floor)) if value != floor else 0
        weights = np.random.default_rng(1).gamma(_rarity(rates, floor, limit) / 2, size=RESAMPLES)
        weights *= sizes[counted].mean() / pooled
        return np.asarray(np.clip(means + (end - means) * weights / (total + weights), *limits))

    return Draws(value, towards(*limits), towards(*limits[::-1]), len(amounts), level)


def median(samples: ArrayLike, level: float = 0.95) -> Estimate:
    """The median, between the two samples that the sign test gives, if there are enough.

    Samples may be infinite, such as runs that never succeed; an infinite result becomes None.
    """
    from scipy.special import bdtr

    data = np.sort(np.asarray(samples, dtype=float))
    n = len(data)
    rank = np.count_nonzero(bdtr(np.arange(n), n, 0.5) <= (1 - level) / 2)
    low, high = (data[rank - 1], data[-rank]) if rank else ANY
    return Estimate(_finite(np.median(data)), _finite(low), _finite(high), n)


def share(successes: ArrayLike, level: float = 0.95) -> Estimate:
    """The mean of independent values from 0 to 1, with Wilson's interval.

    Within three of none or all, Wilson's stops short of that end, so Poisson's limit replaces it
    (Brown, Cai and DasGupta 2001).
    """
    from scipy.special import gammaincinv

    data = np.asarray(successes, dtype=float)
    p, n = float(data.mean()), len(data)
    k = NormalDist().inv_cdf((1 + level) / 2) ** 2 / n

    def lowest(p: float) -> float:
        wilson = (p + k / 2 - (k * p * (1 - p) + k * k / 4) ** 0.5) / (1 + k)
        poisson = gammaincinv(p * n, 1 - level) / n if 0 < p * n < 3.25 else p
        return float(max(min(wilson, poisson), 0))

    return Estimate(_finite(p), _finite(lowest(p)), _finite(1 - lowest(1 - p)), n)


def _rarity(samples: Floats, floor: float, limit: float) -> float:
    """From 0 to 1: how nearly the samples are all equal, or all at `floor`, but for a few."""
    equal = np.unique_counts(samples).counts.max()
    if np.isinf(limit) and equal < len(samples):
        equal = np.sum(samples == 0)  # With no limit in sight, ties among counts are no sign of it.
    tied = max(equal - 1, 0) / (len(samples) - 1)
    at_floor = 0.0
    if np.isfinite(floor) and samples.std() > 0:
        # For 0s and 1s this is about the share of 0s. It also sees bursts over a faint background.
        at_floor = samples.var(ddof=1) / (samples.var(ddof=1) + (samples.mean() - floor) ** 2)
    return float(max(tied, at_floor) ** 3)  # Cubed, so that a chance tie counts for nothing.


def _weighted_sums(rows: Floats) -> Floats:
    """Sum each of the (k, n) rows under the same random weights, to give (k, RESAMPLES)."""
    rng = np.random.default_rng(0)
    parts = np.array_split(rows, math.ceil(rows.shape[1] / BLOCK), axis=1)
    sums = [part @ rng.standard_exponential((part.shape[1], RESAMPLES)) for part in parts]
    return np.asarray(np.sum(sums, axis=0))


def _student(n: int, level: float) -> float:
    """How many times wider Student's t interval is than the normal one."""
    from scipy.special import stdtrit

    return float(stdtrit(n - 1, (1 + level) / 2) / NormalDist().inv_cdf((1 + level) / 2))


def _finite(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None
