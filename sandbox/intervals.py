"""Estimates with intervals. Resampling is seeded, so the same data give the same interval."""

from collections.abc import Callable
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from worlds.arrays import Floats

RESAMPLES = 2000
FEW = 30


class Estimate(NamedTuple):
    """A value, its interval and the sample size. What does not exist is None."""

    value: float | None
    low: float | None
    high: float | None
    n: int

    def within(self, least: float, most: float) -> "Estimate":
        """Without the part of the interval that is impossible."""
        low, high = (end and min(max(end, least), most) for end in (self.low, self.high))
        return self._replace(low=low, high=high)


def bootstrap(
    samples: ArrayLike, statistic: Callable[..., Any] = np.mean, level: float = 0.95
) -> Estimate:
    """The percentile interval of `statistic(samples, axis=-1)`, resampling the last axis.

    Leading axes are resampled together, which keeps pairs paired. Infinite samples, such as
    runs that never succeed, are welcome in a median; an infinite result becomes None.
    """
    data = np.asarray(samples, dtype=float)
    n = data.shape[-1]
    if n < 2:
        return Estimate(_finite(statistic(data, axis=-1)) if n else None, None, None, n)
    rng = np.random.default_rng(0)
    batches = (rng.integers(n, size=(RESAMPLES // 10, n)) for _ in range(10))  # to bound memory
    spread: Floats = np.concatenate([statistic(data[..., picks], axis=-1) for picks in batches])
    spread = spread[~np.isnan(spread)]
    tails = [(1 - level) / 2, (1 + level) / 2]
    low, high = np.quantile(spread, tails, method="nearest") if len(spread) else (np.nan, np.nan)
    value = statistic(data, axis=-1)
    if n < FEW and np.isfinite(value):
        low, high = value + (np.array([low, high]) - value) * _widening(n, tails[1])
    return Estimate(_finite(value), _finite(low), _finite(high), n)


def normal_interval(samples: ArrayLike, level: float = 0.99) -> Estimate:
    """The mean ± z·s/√n, as Anderson reports it."""
    data = np.asarray(samples, dtype=float)
    mean, n = float(data.mean()), len(data)
    if n < 2:
        return Estimate(mean, None, None, n)
    margin = NormalDist().inv_cdf((1 + level) / 2) * float(data.std(ddof=1)) / n**0.5
    return Estimate(mean, mean - margin, mean + margin, n)


def share(successes: ArrayLike, level: float = 0.95) -> Estimate:
    """The mean of values from 0 to 1, with Wilson's interval, which stays honest at the ends."""
    data = np.asarray(successes, dtype=float)
    p, n = float(data.mean()), len(data)
    k = NormalDist().inv_cdf((1 + level) / 2) ** 2 / n
    centre, margin = (p + k / 2) / (1 + k), (k * p * (1 - p) + k * k / 4) ** 0.5 / (1 + k)
    low, high = np.clip([centre - margin, centre + margin], [0, p], [p, 1])
    return Estimate(_finite(p), _finite(low), _finite(high), n)


def _widening(n: int, quantile: float) -> float:
    """Resampling a few values understates their spread. For a mean, this gives Student's t."""
    from scipy.special import stdtrit

    return float(stdtrit(n - 1, quantile) / NormalDist().inv_cdf(quantile) * (n / (n - 1)) ** 0.5)


def _finite(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None
