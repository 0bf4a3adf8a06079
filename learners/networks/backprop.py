"""Plain backpropagation, with Thornton's settings."""

import numpy as np

from learners.arrays import Floats
from learners.limits import MAX_EPOCHS, check_positive, check_share, check_whole
from learners.networks.layers import MAX_HIDDEN, Layers
from learners.networks.network import Network, check_weights

UPDATES_AT_ONCE = 50_000  # compiled code hears Ctrl-C only between calls
FEWEST_ORDERS = 8


class Backprop(Network):
    """One hidden layer, updated after each example, in an order that changes every epoch.

    Each weight moves by `momentum` times its last step, less `rate` times the error's slope.
    """

    def __init__(
        self,
        hidden: int = 9,
        rate: float = 0.5,
        momentum: float = 0.9,
        epochs: int = 10_000,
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
        check_positive("rate", self.rate)
        check_share("momentum", self.momentum)
        check_whole("epochs", self.epochs, 1, MAX_EPOCHS)

    def _train(self, X: Floats, Y: Floats) -> tuple[Floats, Floats]:
        rng = self._generator()
        layers = Layers(X, Y, self.hidden, rng)
        losses = np.empty(self.epochs)
        stride = max(1, UPDATES_AT_ONCE // len(X))
        # Shuffling for every epoch would take a fifth of the time, so the orders come round again.
        count = min(self.epochs, max(stride, FEWEST_ORDERS))
        orders = rng.permuted(np.tile(np.arange(len(X)), (count, 1)), axis=1)
        for start in range(0, self.epochs, stride):
            part = losses[start : start + stride]
            turns = np.arange(start, start + len(part)) % count
            part[:] = layers.descend(orders[turns], float(self.rate), float(self.momentum))
            check_weights(layers.weights)
        return layers.wiring(), losses
