"""One hidden layer in training: its weights, and the error's slope by backpropagation.

The error is half the sum of squares (Rumelhart, Hinton and Williams 1986). Inputs arrive with
their constant 1 in the first column.
"""

import math

import numpy as np
from numba import njit

from learners.arrays import Floats, Ints

INITIAL_WEIGHT = 0.5
# A step moves a unit's net input in proportion to its fan-in. Past that of Thornton's 7-9-2 network
# the rate is shared out, or a wide layer would saturate the units above it in the first epoch.
USUAL_FAN_INS = (8, 10)  # of a hidden unit and of an output, with the bias
# Sums may be reordered and fused. NaN keeps its meaning, so that blown-up weights still show.
FAST = {"reassoc", "contract"}
SATURATED = 40.0  # a net input beyond which the logistic is 0 or 1, to the last place
ENTRIES_PER_UNIT = 64


def _taylor_table() -> Floats:
    """Rows of a net input and the first four coefficients of the logistic's series about it."""
    nets = np.linspace(-SATURATED, SATURATED, int(2 * SATURATED * ENTRIES_PER_UNIT) + 1)
    value = 1 / (1 + np.exp(-nets))
    slope = value * (1 - value)
    return np.column_stack([nets, value, slope, slope * (0.5 - value), slope * (1 / 6 - slope)])


TAYLOR = _taylor_table()


class Layers:
    """The weights as one vector for an optimiser, and as two matrices that view it."""

    def __init__(self, X: Floats, Y: Floats, hidden: int, rng: np.random.Generator) -> None:
        self._X, self._Y, self._hidden = X, Y, hidden
        size = hidden * X.shape[1] + Y.shape[1] * (1 + hidden)
        self.weights = rng.uniform(-INITIAL_WEIGHT, INITIAL_WEIGHT, size)
        self._steps = np.zeros(size)
        self.shares = np.ones(size)  # of the rate, for each weight
        for shares, usual in zip(self._split(self.shares), USUAL_FAN_INS, strict=True):
            shares[:] = min(1.0, usual / shares.shape[1])
        self.weights *= np.sqrt(self.shares)  # so that net inputs start equally small at any width

    def slopes(self, flat_spot: float = 0.0) -> tuple[float, Floats]:
        """The mean squared error, and the gradient of half the summed squares.

        `flat_spot` is added to the logistic's derivative at the outputs, as Fahlman advises.
        """
        slopes = np.zeros_like(self.weights)
        matrices = (*self._split(self.weights), *self._split(slopes))
        return _add_slopes(self._X, self._Y, *matrices, flat_spot) / self._Y.size, slopes

    def descend(self, orders: Ints, rate: float, momentum: float) -> Floats:
        """Learn from one example at a time, an epoch for each row of `orders`. Gives the losses."""
        matrices = (*self._split(self.weights), *self._split(self._steps))
        rates = rate * self.shares[0], rate * self.shares[-1]
        return _descend(self._X, self._Y, *matrices, orders, *rates, momentum) / self._Y.size

    def wiring(self) -> Floats:
        """The weights as `NetworkRegressor` keeps them."""
        lower, upper = self._split(self.weights)
        inputs, hidden = self._X.shape[1], self._hidden
        wiring = np.zeros((inputs + hidden, hidden + len(upper)))
        wiring[:inputs, :hidden] = lower.T
        wiring[[0, *range(inputs, inputs + hidden)], hidden:] = upper.T
        return wiring

    def _split(self, vector: Floats) -> tuple[Floats, Floats]:
        """Views (hidden, 1 + inputs) and (outputs, 1 + hidden)."""
        cut = self._hidden * self._X.shape[1]
        return vector[:cut].reshape(self._hidden, -1), vector[cut:].reshape(-1, 1 + self._hidden)


@njit(cache=True, fastmath=FAST, inline="always")
def _net(weights: Floats, unit: int, sources: Floats, row: int) -> float:
    net = 0.0
    for source in range(weights.shape[1]):
        net += weights[unit, source] * sources[row, source]
    return net


@njit(cache=True, fastmath=FAST, inline="always")
def _logistic(net: float) -> float:
    return 1.0 / (1.0 + math.exp(min(-net, 700.0)))


@njit(cache=True, fastmath=FAST, error_model="numpy")
def _add_slopes(
    X: Floats,
    Y: Floats,
    lower: Floats,
    upper: Floats,
    lower_slopes: Floats,
    upper_slopes: Floats,
    flat_spot: float,
) -> float:
    """Add each example's slopes, and give the sum of the squared errors."""
    hidden, deltas, squares = np.ones((1, upper.shape[1])), np.empty(len(upper)), 0.0
    for row in range(len(X)):
        for unit in range(len(lower)):
            hidden[0, 1 + unit] = _net(lower, unit, X, row)
        for unit in range(len(lower)):  # Apart from the sums, the exponentials overlap in time.
            hidden[0, 1 + unit] = _logistic(hidden[0, 1 + unit])
        own = 0.0
        for output in range(len(upper)):
            value = _logistic(_net(upper, output, hidden, 0))
            error = value - Y[row, output]
            deltas[output] = error * (value * (1.0 - value) + flat_spot)
            own += error * error
            for source in range(upper.shape[1]):
                upper_slopes[output, source] += deltas[output] * hidden[0, source]
        squares += own
        for unit in range(len(lower)):
            passed_back = 0.0
            for output in range(len(upper)):
                passed_back += deltas[output] * upper[output, 1 + unit]
            delta = passed_back * hidden[0, 1 + unit] * (1.0 - hidden[0, 1 + unit])
            for source in range(lower.shape[1]):
                lower_slopes[unit, source] += delta * X[row, source]
    return squares


@njit(cache=True, fastmath=FAST, inline="always")
def _tabulated_logistic(net: float) -> float:
    """The logistic to ten places, by its Taylor series about the nearest entry of a table.

    Each example waits for the one before it, and would spend half of that time on exponentials.
    """
    net = min(SATURATED, max(-SATURATED, net))  # in this order, even NaN lands in the table
    entry = np.uint32(net * ENTRIES_PER_UNIT + (SATURATED * ENTRIES_PER_UNIT + 0.5))
    gap = net - TAYLOR[entry, 0]
    linear = TAYLOR[entry, 1] + gap * TAYLOR[entry, 2]
    return float(linear + gap * gap * (TAYLOR[entry, 3] + gap * TAYLOR[entry, 4]))


@njit(cache=True, fastmath=FAST, error_model="numpy")
def _descend(
    X: Floats,
    Y: Floats,
    lower: Floats,
    upper: Floats,
    lower_steps: Floats,
    upper_steps: Floats,
    orders: Ints,
    lower_rate: float,
    upper_rate: float,
    momentum: float,
) -> Floats:
    """The pass that moves a hidden unit's weights also sums them for the next example."""
    rows, squares = orders.ravel().view(np.uint64), np.zeros(orders.size)
    hidden, passed_back = np.ones(upper.shape[1]), np.zeros(upper.shape[1])
    for unit in range(len(lower)):
        hidden[1 + unit] = _tabulated_logistic(_net(lower, unit, X, rows[0]))
    for turn, row in enumerate(rows):
        for output in range(len(upper)):
            net = 0.0
            for source in range(len(hidden)):
                net += upper[output, source] * hidden[source]
            value = _tabulated_logistic(net)
            error = value - Y[row, output]
            delta = error * value * (1.0 - value)
            squares[turn] += error * error
            for source in range(len(hidden)):
                passed_back[source] += delta * upper[output, source]
                step = momentum * upper_steps[output, source] - upper_rate * delta * hidden[source]
                upper_steps[output, source] = step
                upper[output, source] += step
        following = rows[min(turn + 1, len(rows) - 1)]
        for unit in range(len(lower)):
            delta = passed_back[1 + unit] * hidden[1 + unit] * (1.0 - hidden[1 + unit])
            net = 0.0
            for source in range(X.shape[1]):
                step = momentum * lower_steps[unit, source] - lower_rate * delta * X[row, source]
                weight = lower[unit, source] + step
                lower_steps[unit, source], lower[unit, source] = step, weight
                net += weight * X[following, source]
            hidden[1 + unit], passed_back[1 + unit] = _tabulated_logistic(net), 0.0
    by_epoch: Floats = squares.reshape(orders.shape).sum(axis=1)
    return by_epoch
