"""Every kind of interval must cover a known truth, and must not buy that with width."""

import numpy as np
import pytest
from scipy import stats

from sandbox.results.intervals import POSITIVE, consumption, draw, mean, median, share

TRIALS = 200
SHARE = (0.0, 1.0)


@pytest.fixture
def rng():
    return np.random.default_rng(7)


def coverage(estimates, truth):
    return np.mean([low <= truth <= high for _, low, high, _ in estimates])


def bursts(rng, chance, shape):
    """Nothing in most samples and a half, on average, in the rest."""
    return (rng.random(shape) < chance) * rng.random(shape)


@pytest.mark.parametrize("n", [3, 10, 100])
@pytest.mark.parametrize("chance", [0.002, 0.05, 0.3])
def test_mean_of_bursts_is_covered(rng, chance, n):
    samples = bursts(rng, chance, (TRIALS, n))
    assert coverage((mean(row, SHARE) for row in samples), chance / 2) >= 0.9


@pytest.mark.parametrize("n", [5, 30])
def test_means_with_no_upper_limit_are_covered(rng, n):
    counts, lengths = rng.poisson(0.05, (TRIALS, n)), rng.exponential(500, (TRIALS, n))
    assert coverage((mean(row, POSITIVE) for row in counts), 0.05) >= 0.9
    assert coverage((mean(row, POSITIVE) for row in lengths), 500) >= 0.9


@pytest.mark.parametrize(("n", "level"), [(3, 0.95), (10, 0.95), (30, 0.99)])
def test_evenly_spread_samples_get_students_interval(rng, n, level):
    samples = rng.normal(0.06, 0.002, (3 * TRIALS, n))
    estimates = [mean(row, SHARE, level) for row in samples]
    low, high = stats.t.interval(level, n - 1, scale=stats.sem(samples, axis=1))
    widths = [estimate.high - estimate.low for estimate in estimates]
    assert np.mean(widths) == pytest.approx(np.mean(high - low), rel=0.2 if n == 3 else 0.06)
    assert coverage(estimates, 0.06) >= level - 0.04


@pytest.mark.parametrize("n", [6, 30])
@pytest.mark.parametrize(("meal", "nip"), [(0.95, 0.02), (0.6, 0.3)])
def test_ratios_and_their_difference_are_covered(rng, meal, nip, n):
    meals, differences = [], []
    for _ in range(TRIALS):
        small = rng.permutation(n) < rng.integers(2, n - 1)
        good = draw(small & (rng.random(n) < meal), SHARE, per=small)
        bad = draw(~small & (rng.random(n) < nip), SHARE, per=~small)
        meals.append(good.estimate())
        differences.append((good - bad).estimate())
    assert coverage(meals, meal) >= 0.9
    assert coverage(differences, meal - nip) >= 0.9


def test_event_that_never_happened_gets_about_jeffreys_limit():
    assert mean(np.zeros(30), SHARE)[:3] == pytest.approx(
        (0, 0, stats.beta.ppf(0.975, 0.5, 30)), rel=0.1
    )
    pooled = draw(np.zeros(30), SHARE, pooled=10).estimate()
    assert pooled.high == pytest.approx(stats.beta.ppf(0.975, 0.5, 300), rel=0.15)


@pytest.mark.parametrize("n", [1, 3, 6, 10, 30, 100])
def test_share_covers_every_chance(n):
    _, lows, highs, _ = np.array([share(np.arange(n) < k) for k in range(n + 1)]).T
    chances = np.linspace(0.001, 0.999, 999)[:, None]
    covered = (lows <= chances) & (chances <= highs)
    assert (stats.binom.pmf(np.arange(n + 1), n, chances) * covered).sum(axis=1).min() >= 0.9


@pytest.mark.parametrize("successes", [0, 7, 30])
def test_share_agrees_with_scipys_wilson_interval(successes):
    expected = stats.binomtest(successes, 30).proportion_ci(method="wilson")
    assert share(np.arange(30) < successes)[1:3] == pytest.approx(expected)


@pytest.mark.parametrize("n", [6, 10, 30])
def test_median_agrees_with_scipys_sign_test(rng, n):
    samples = rng.lognormal(size=n)
    assert median(samples)[1:3] == tuple(stats.quantile_test(samples).confidence_interval())


def test_median_of_runs_that_never_finish_has_no_upper_end():
    assert median([1, 2, 3, 4, np.inf, np.inf, np.inf]) == (4, 1, None, 7)


def test_too_few_samples_give_no_interval():
    assert mean([3]) == (3, None, None, 1)
    assert median([1, 2, 3, 4, 5]) == (3, None, None, 5)


def test_counts_that_happen_to_be_equal_leave_room_above_them():
    estimate = mean([3, 3], POSITIVE)
    assert estimate.low < 3 < estimate.high


def test_a_budget_that_every_run_used_up_has_no_interval():
    assert consumption([500, 500, 500]) == (500, None, None, 3)
    assert consumption([400, 500, 600]).high > 500
