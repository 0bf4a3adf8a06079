"""Scores with 95% intervals, for rows that come in groups, such as episodes.

Rows of one group are alike, so each interval rests on how much the groups differ: it is
Student's t on the jackknife's standard error, leaving out one group at a time. The intervals of
`sandbox.results` are not used, as they cannot know what one missed exception would cost in bits.
"""

import numpy as np
from scipy.special import stdtrit

from sandbox.analysis.effects import Guesses
from sandbox.results.intervals import Estimate
from worlds.arrays import Bools, Floats, Ints


def frequency(happens: Bools, groups: Ints) -> Estimate:
    """The share of rows in which something happens."""
    return _share(happens.astype(float), np.ones(len(groups)), groups, exception=1)


def information(guesses: Guesses, groups: Ints) -> Estimate:
    """The share of doubt about the label that `guesses` remove. Misleading ones remove none."""
    saved = guesses.blind_bits - guesses.bits
    # A row that contradicts n others in its leaf costs about log n bits.
    return _share(saved, guesses.blind_bits, groups, exception=np.log2(len(groups)))


def beats(losses: Floats | Bools, others: Floats | Bools, groups: Ints) -> bool:
    """Whether `losses` are smaller than `others` beyond chance, on the same rows."""
    savings = np.subtract(others, losses, dtype=float)
    saved, error, count = _jackknife(savings, np.ones(len(groups)), groups)
    return saved > _t(count) * error


def _share(amounts: Floats, totals: Floats, groups: Ints, exception: float) -> Estimate:
    """Σ amounts / Σ totals, kept from 0 to 1. One row can change Σ amounts by `exception`.

    A sample may hold no exception, and a few groups may agree by luck. So, much as in Agresti and
    Coull's interval, an imaginary disturbance adds to the error and pulls the centre towards ½.
    It is one row's worth, plus 1 / groups², a size chosen by simulating the coverage.
    """
    n = len(groups)
    if not totals.any():
        return Estimate(None, None, None, n)
    if not np.ptp(groups):
        return Estimate(_possible(amounts.sum() / totals.sum()), None, None, n)
    ratio, error, count = _jackknife(amounts, totals, groups)
    value, unseen = _possible(ratio), exception / totals.sum() + 1 / count**2
    centre, margin = value + unseen * (1 - 2 * value), _t(count) * np.hypot(error, unseen)
    return Estimate(value, _possible(centre - margin), _possible(centre + margin), n)


def _jackknife(amounts: Floats, totals: Floats, groups: Ints) -> tuple[float, float, int]:
    """Σ amounts / Σ totals, its standard error, and the number of groups."""
    present = np.bincount(groups) > 0
    amount, total = (np.bincount(groups, weights)[present] for weights in (amounts, totals))
    without = (amount.sum() - amount) / (total.sum() - total)
    error = without.std() * (len(without) - 1) ** 0.5
    return float(amount.sum() / total.sum()), float(error), len(without)


def _t(count: int) -> float:
    return float(stdtrit(count - 1, 0.975))


def _possible(share: float) -> float:
    return float(np.clip(share, 0, 1))
