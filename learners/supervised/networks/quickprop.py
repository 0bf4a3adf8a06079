"""Quickprop (Fahlman 1988): each weight jumps to the bottom of its own parabola."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numba import njit
from pydantic import Field

from learners.arrays import Floats
from learners.settings import BelowOne, Count, Epochs, Seed, StepSize
from learners.supervised.networks.layers import Layers
from learners.supervised.networks.network import NetworkRegressor, check_weights

FLAT_SPOT = 0.1  # added to the logistic's derivative, so that a stuck output still learns


class QuickpropOptimiser:
    """Moves an array of weights in place, remembering each one's last slope and step."""

    def __init__(self, weights: Floats, rate: float | Floats, growth: float, decay: float) -> None:
        self._weights = weights.reshape(-1)
        self._memory = np.zeros(weights.size), np.zeros(weights.size)
        self._rates = np.full(weights.size, rate, np.float64)
        self._settings = float(growth), float(decay)

    def step(self, slopes: Floats) -> None:
        """Go downhill, given the error's slope by each weight."""
        _step(self._weights, slopes.ravel(), *self._memory, self._rates, *self._settings)


@dataclass(eq=False, repr=False)
class Quickprop(NetworkRegressor):
    """One hidden layer, updated once an epoch. It keeps the weights of its best epoch.

    `rate` (ε, divided here by the number of examples) scales the plain gradient step. A step is
    at most `growth` (μ) times the last one, and `decay` pulls the weights towards zero.
    """

    hidden: Count = 9
    rate: StepSize = 6.0
    growth: Annotated[float, Field(gt=0, lt=100)] = 1.75
    decay: BelowOne = 1e-4
    epochs: Epochs = 10_000
    random_state: Seed | None = None

    def _train(self, X: Floats, Y: Floats) -> tuple[Floats, Floats]:
        layers = Layers(X, Y, self.hidden, self._generator())
        optimiser = QuickpropOptimiser(
            layers.weights, layers.shares * self.rate / len(X), self.growth, self.decay
        )
        losses, least, best = np.empty(self.epochs), np.inf, layers.weights.copy()
        for epoch in range(self.epochs):
            losses[epoch], slopes = layers.slopes(FLAT_SPOT)
            if losses[epoch] < least:  # the jumps do not always go down
                least, best = losses[epoch], layers.weights.copy()
            optimiser.step(slopes)
        check_weights(layers.weights)
        layers.weights[:] = best
        return layers.wiring(), losses


@njit(cache=True)
def _step(
    weights: Floats,
    slopes: Floats,
    last_slopes: Floats,
    last_steps: Floats,
    rates: Floats,
    growth: float,
    decay: float,
) -> None:
    for i in range(len(weights)):
        slope, last = slopes[i] + decay * weights[i], last_steps[i]
        onward = -np.sign(last)  # a slope of this sign says to carry on the same way
        # Once the slope has changed sign the minimum is bracketed, and the parabola is enough.
        step = -rates[i] * slope if onward * slope >= 0 else 0.0
        if onward * slope > growth / (1 + growth) * onward * last_slopes[i]:
            step += growth * last  # the parabola's bottom is too far off, or it has none
        elif slope != last_slopes[i]:
            step += last * slope / (last_slopes[i] - slope)
        weights[i] += step
        last_slopes[i], last_steps[i] = slope, step
