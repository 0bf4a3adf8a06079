import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit

from learners.supervised.networks.backprop import Backprop
from learners.supervised.networks.cascade_correlation import CascadeCorrelation, covariance
from learners.supervised.networks.conjugate_gradient import ConjugateGradient
from learners.supervised.networks.layers import Layers, _tabulated_logistic
from learners.supervised.networks.quickprop import Quickprop, QuickpropOptimiser

CORNERS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
XOR = np.array([0.0, 1, 1, 0])


def problem(rows):
    rng = np.random.default_rng(0)
    return np.column_stack([np.ones(rows), rng.random((rows, 3))]), rng.random((rows, 2))


def half_squares(weights, X, Y):
    """The error of a 3-4-2 network, written out apart from the kernels."""
    hidden = expit(X @ weights[:16].reshape(4, 4).T)
    outputs = expit(np.column_stack([np.ones(len(X)), hidden]) @ weights[16:].reshape(2, 5).T)
    return ((outputs - Y) ** 2).sum() / 2


def test_slopes_match_finite_differences():
    X, Y = problem(6)
    layers = Layers(X, Y, 4, np.random.default_rng(1))
    loss, slopes = layers.slopes()
    assert loss == pytest.approx(2 * half_squares(layers.weights, X, Y) / Y.size)
    assert slopes == pytest.approx(
        approx_fprime(layers.weights, half_squares, 1e-7, X, Y), abs=1e-6
    )


def test_backprop_steps_after_each_example_with_momentum():
    X, Y = problem(3)
    layers = Layers(X, Y, 4, np.random.default_rng(1))
    weights, step = layers.weights.copy(), 0.0
    for row in (2, 0, 1, 0, 1, 2):
        step = 0.9 * step - 0.5 * approx_fprime(weights, half_squares, 1e-7, X[[row]], Y[[row]])
        weights += step
    layers.descend(np.array([[2, 0, 1]]), 0.5, 0.9)
    layers.descend(np.array([[0, 1, 2]]), 0.5, 0.9)
    assert layers.weights == pytest.approx(weights, abs=1e-5)


@pytest.mark.parametrize("kind", [Backprop, Quickprop, ConjugateGradient, CascadeCorrelation])
def test_it_learns_xor_and_its_loss_curve_says_so(kind):
    network = kind(random_state=0).fit(CORNERS, XOR)
    errors = network.predict(CORNERS) - XOR
    assert np.abs(errors).max() < 0.1
    assert network.loss_curve_[0] > 0.2
    kept = network.loss_curve_[-1] if kind is ConjugateGradient else network.loss_curve_.min()
    assert kept == pytest.approx(np.mean(errors**2), rel=0.2)


@pytest.mark.parametrize("kind", [Backprop, Quickprop])
def test_a_wide_layer_learns_at_the_default_rate(kind):
    X = np.random.default_rng(0).random((80, 7))
    Y = np.where(X[:, :1] > X[:, 1:2], [0.3, 0.6], [0.8, 0.3])
    network = kind(hidden=300, epochs=200, random_state=0).fit(X, Y)
    assert np.mean((network.predict(X) - Y) ** 2) < Y.var(axis=0).mean() / 3


def test_backprop_lowers_its_rate_for_many_examples():
    rng = np.random.default_rng(0)
    X = rng.random((4000, 7))
    y = 0.2 + 0.6 * X[:, 0]
    noisy = (y + rng.normal(0, 0.2, len(y))).clip(0, 1)
    default, papers = (
        np.mean((Backprop(rate=rate, epochs=20, random_state=0).fit(X, noisy).predict(X) - y) ** 2)
        for rate in (None, 0.5)
    )
    assert default < papers / 2


def test_backprop_stops_once_settled_unless_given_its_epochs():
    assert (
        len(Backprop(random_state=0).fit(CORNERS[[*range(4)] * 20], [*XOR] * 20).loss_curve_) < 3000
    )
    assert len(Backprop(epochs=20_000, random_state=0).fit(CORNERS, XOR).loss_curve_) == 20_000


def test_quickprop_jumps_to_the_bottom_of_a_parabola():
    weight = np.array([0.0])
    optimiser = QuickpropOptimiser(weight, rate=0.75, growth=1.75, decay=0)
    optimiser.step(2 * (weight - 3))  # the slope of (w − 3)²
    assert weight == 4.5
    optimiser.step(2 * (weight - 3))
    assert weight == 3


def test_quickprop_limits_its_growth_on_a_straight_slope():
    weight = np.array([0.0])
    optimiser = QuickpropOptimiser(weight, rate=0.1, growth=1.75, decay=0)
    optimiser.step(np.array([1.0]))
    optimiser.step(np.array([1.0]))
    assert weight == pytest.approx(-0.1 - (0.1 + 1.75 * 0.1))


def test_candidate_slopes_match_finite_differences():
    X, Y = problem(9)
    residuals, pool = Y - Y.mean(axis=0), np.random.default_rng(1).normal(size=(4, 3))

    def total(weights):
        values = expit(X @ weights.reshape(4, 3))
        return np.abs((values - values.mean(axis=0)).T @ residuals).sum()

    scores, slopes = covariance(X, residuals, pool)
    assert scores.sum() == pytest.approx(total(pool))
    assert slopes.ravel() == pytest.approx(approx_fprime(pool.ravel(), total, 1e-7), abs=1e-6)


def test_cascade_grows_a_unit_for_xor_but_none_for_or():
    assert CascadeCorrelation(random_state=0).fit(CORNERS, XOR).n_hidden_ in (1, 2)
    assert CascadeCorrelation(random_state=0).fit(CORNERS, CORNERS.max(axis=1)).n_hidden_ == 0


def test_cascade_freezes_its_units_and_feeds_them_to_later_ones():
    X, Y = problem(30)
    one, two = (CascadeCorrelation(hidden=n, random_state=0).fit(X[:, 1:], Y) for n in (1, 2))
    assert np.array_equal(one.weights_[:4, 0], two.weights_[:4, 0])
    assert two.weights_[4, 1] != 0


def test_data_within_the_unit_range_are_used_as_they_are():
    X, y = CORNERS / 4 + 0.2, XOR / 2
    network = Backprop(hidden=3, epochs=5, random_state=0).fit(X, y)
    weights = network.weights_
    hidden = expit(weights[0, :3] + X @ weights[1:3, :3])
    assert network.predict(X) == pytest.approx(expit(weights[0, 3] + hidden @ weights[3:, 3]))


@pytest.mark.parametrize(
    "network", [Backprop(rate=9e8, momentum=0.999), Quickprop(rate=9e8, growth=50, decay=0)]
)
def test_weights_that_blow_up_name_the_cause(network):
    with pytest.raises(ValueError, match=r"blew up.*Lower the rate"):
        network.set_params(random_state=0).fit(CORNERS, XOR)


def test_the_tabulated_logistic_is_right_to_ten_places():
    nets = np.append(np.random.default_rng(0).uniform(-45, 45, 5000), [-np.inf, np.inf])
    assert list(map(_tabulated_logistic, nets)) == pytest.approx(expit(nets), abs=5e-11)
    assert 0 <= _tabulated_logistic(np.nan) <= 1
