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


@njit(cache=True, fastmath=FAST, inline="always")
def _propagate(
    X: Floats,
    Y: Floats,
    row: int,
    lower: Floats,
    upper: Floats,
    flat_spot: float,
    hidden: Floats,
    deltas: Floats,
) -> float:
    """One example, forward and back. Gives its squared error.

    It fills `hidden` (1, 1 + hidden) with activations, and `deltas` with the error's slope by
    the net input of each hidden unit and then each output.
    """
    n_hidden, squares = len(lower), 0.0
    for unit in range(n_hidden):
        hidden[0, 1 + unit] = _net(lower, unit, X, row)
    for unit in range(n_hidden):  # apart from the sums, the exponentials overlap in the processor
        hidden[0, 1 + unit] = _logistic(hidden[0, 1 + unit])
    for output in range(len(upper)):
        value = _logistic(_net(upper, output, hidden, 0))
        error = value - Y[row, output]
        deltas[n_hidden + output] = error * (value * (1.0 - value) + flat_spot)
        squares += error * error
    for unit in range(n_hidden):
        passed_back = 0.0
        for output in range(len(upper)):
            passed_back += deltas[n_hidden + output] * upper[output, 1 + unit]
        deltas[unit] = passed_back * hidden[0, 1 + unit] * (1.0 - hidden[0, 1 + unit])
    return squares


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
    hidden, deltas = np.ones((1, upper.shape[1])), np.empty(len(lower) + len(upper))
    squares = 0.0
    for row in range(len(X)):
        squares += _propagate(X, Y, row, lower, upper, flat_spot, hidden, deltas)
        for unit in range(len(lower)):
            for source in range(lower.shape[1]):
                lower_slopes[unit, source] += deltas[unit] * X[row, source]
        for output in range(len(upper)):
            for source in range(upper.shape[1]):
                upper_slopes[output, source] += deltas[len(lower) + output] * hidden[0, source]
    return squares


@njit(cache=True, fastmath=FAST, inline="always")
def _step(
    weights: Floats, steps: Floats, unit: int, pull: float, sources: Floats, row: int, keep: float
) -> None:
    for source in range(weights.shape[1]):
        step = keep * steps[unit, source] - pull * sources[row, source]
        steps[unit, source] = step
        weights[unit, source] += step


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
    hidden, deltas = np.ones((1, upper.shape[1])), np.empty(len(lower) + len(upper))
    squares = np.zeros(len(orders))
    for epoch in range(len(orders)):
        for row in orders[epoch]:
            squares[epoch] += _propagate(X, Y, row, lower, upper, 0.0, hidden, deltas)
            for unit in range(len(lower)):
                _step(lower, lower_steps, unit, lower_rate * deltas[unit], X, row, momentum)
            for output in range(len(upper)):
                pull = upper_rate * deltas[len(lower) + output]
                _step(upper, upper_steps, output, pull, hidden, 0, momentum)
    return squares
