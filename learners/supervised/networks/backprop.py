"""Plain backpropagation, with Thornton's settings for a training set of his size."""

import math
from dataclasses import dataclass

import numpy as np

from learners.arrays import Floats
from learners.settings import BelowOne, Count, Epochs, Seed, StepSize
from learners.supervised.networks.layers import Layers
from learners.supervised.networks.network import NetworkRegressor, check_weights

UPDATES_AT_ONCE = 50_000  # Ctrl-C can stop compiled code only between calls
FEWEST_ORDERS = 8
USUAL_EXAMPLES, USUAL_RATE, USUAL_EPOCHS = 80, 0.5, 10_000
LEAST_RATE = 0.01
SETTLED = 2e-5  # a change in the mean squared error that is not worth waiting for


@dataclass(eq=False, repr=False)
class Backprop(NetworkRegressor):
    """One hidden layer, updated after each example, in an order that changes every epoch.

    Each weight moves by `momentum` times its last step, less `rate` times the error's slope.

    Left unset, `rate` and `epochs` suit the data. Up to 80 examples they are 0.5 and 10,000.
    Beyond that the rate falls in proportion, as far as 0.01, since many large steps keep undoing
    each other; the epochs fall as the square root. Training then also ends once the error settles.
    """

    hidden: Count = 9
    rate: StepSize | None = None
    momentum: BelowOne = 0.9
    epochs: Epochs | None = None
    random_state: Seed | None = None

    def _train(self, X: Floats, Y: Floats) -> tuple[Floats, Floats]:
        rng = self._generator()
        layers = Layers(X, Y, self.hidden, rng)
        share = min(1.0, USUAL_EXAMPLES / len(X))
        rate = self.rate or max(USUAL_RATE * share, LEAST_RATE)
        epochs = self.epochs or math.ceil(USUAL_EPOCHS * math.sqrt(share))
        losses = np.empty(epochs)
        stride = max(1, UPDATES_AT_ONCE // len(X))
        # Shuffling for every epoch would take a fifth of the time, so the orders come round again.
        count = min(epochs, max(stride, FEWEST_ORDERS))
        orders = rng.permuted(np.tile(np.arange(len(X)), (count, 1)), axis=1)
        for start in range(0, epochs, stride):
            end = min(start + stride, epochs)
            turns = np.arange(start, end) % count
            losses[start:end] = layers.descend(orders[turns], float(rate), float(self.momentum))
            check_weights(layers.weights)
            if self.epochs is None and _settled(losses[:end], math.ceil(epochs / 20)):
                break
        return layers.wiring(), losses[:end]


def _settled(losses: Floats, window: int) -> bool:
    """Whether the last three windows of epochs had the same mean error. Two can by chance."""
    if len(losses) < 3 * window:
        return False
    return bool(np.ptp(losses[-3 * window :].reshape(3, window).mean(axis=1)) < SETTLED)
