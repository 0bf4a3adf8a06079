"""Plain backpropagation, with Thornton's settings for a training set of his size."""

import math

import numpy as np

from learners.arrays import Floats
from learners.limits import MAX_EPOCHS, check_positive, check_share, check_whole
from learners.networks.layers import MAX_HIDDEN, Layers
from learners.networks.network import Network, check_weights

UPDATES_AT_ONCE = 50_000  # compiled code hears Ctrl-C only between calls
FEWEST_ORDERS = 8
USUAL_EXAMPLES, USUAL_RATE, USUAL_EPOCHS = 80, 0.5, 10_000
SETTLED = 2e-5  # a change in the mean squared error, from one twentieth of the epochs to the next


class Backprop(Network):
    """One hidden layer, updated after each example, in an order that changes every epoch.

    Each weight moves by `momentum` times its last step, less `rate` times the error's slope.

    Left unset, `rate` is 0.5 and `epochs` at most 10,000, both times √(80 / examples) beyond 80
    examples: more of them give more steps, and large steps would keep undoing each other.
    Training then also ends once the error has settled.
    """

    def __init__(
        self,
        hidden: int = 9,
        rate: float | None = None,
        momentum: float = 0.9,
        epochs: int | None = None,
        random_state: int | None = None,
    ) -> None:
        self.hidden = hidden
        self.rate = rate
        self.momentum = momentum
        self.epochs = epochs
        self.random_state = random_state

    def check_settings(self) -> None:
        super().check_settings()
        check_whole("hidden", self.hidden, 1, MAX_HIDDEN)
        if self.rate is not None:
            check_positive("rate", self.rate)
        check_share("momentum", self.momentum)
        if self.epochs is not None:
            check_whole("epochs", self.epochs, 1, MAX_EPOCHS)

    def _train(self, X: Floats, Y: Floats) -> tuple[Floats, Floats]:
        rng = self._generator()
        layers = Layers(X, Y, self.hidden, rng)
        share = min(1.0, math.sqrt(USUAL_EXAMPLES / len(X)))
        rate = self.rate or USUAL_RATE * share
        epochs = self.epochs or math.ceil(USUAL_EPOCHS * share)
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
    """Whether the last `window` epochs had the same mean error as those before them."""
    if len(losses) < 2 * window:
        return False
    earlier, later = losses[-2 * window :].reshape(2, window).mean(axis=1)
    return bool(abs(earlier - later) < SETTLED)
