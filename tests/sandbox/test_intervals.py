import numpy as np
import pytest
from scipy import stats

from sandbox.intervals import bootstrap, normal_interval, share

SAMPLES = np.random.default_rng(1).exponential(size=40)


def test_bootstrap_agrees_with_scipys_percentile_interval():
    expected = stats.bootstrap([SAMPLES], np.mean, method="percentile", rng=0).confidence_interval
    assert bootstrap(SAMPLES)[1:3] == pytest.approx(expected, abs=0.03)


def test_median_of_runs_that_never_finish_has_no_upper_end():
    estimate = bootstrap([1, 2, 3, 4, np.inf, np.inf, np.inf], np.median)
    assert (estimate.value, estimate.high) == (4, None)


def test_one_sample_has_no_interval():
    assert bootstrap([3]) == normal_interval([3]) == (3, None, None, 1)


def test_normal_interval_uses_the_99_percent_point():
    assert normal_interval([1, 3]) == pytest.approx((2, 2 - 2.576, 2 + 2.576, 2), abs=1e-3)


@pytest.mark.parametrize("successes", [0, 7, 30])
def test_share_agrees_with_scipys_wilson_interval(successes):
    expected = stats.binomtest(successes, 30).proportion_ci(method="wilson")
    assert share(np.arange(30) < successes)[1:3] == pytest.approx(expected)


@pytest.mark.parametrize("n", [3, 10])
def test_interval_of_a_few_runs_covers_the_truth_about_as_often_as_it_says(n):
    estimates = map(bootstrap, np.random.default_rng(n).normal(size=(300, n)))
    assert 0.91 < np.mean([low < 0 < high for _, low, high, _ in estimates]) < 0.99
