"""The backpropagation network, trained by SciPy's Polak–Ribière conjugate gradients."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import OptimizeResult, minimize

from learners.arrays import Floats
from learners.settings import BelowOne, Count, Epochs, Seed
from learners.supervised.networks.layers import Layers
from learners.supervised.networks.network import NetworkRegressor


@dataclass(eq=False, repr=False)
class ConjugateGradient(NetworkRegressor):
    """One hidden layer. An epoch is one line search, and it stops early at a minimum.

    `decay` pulls the weights towards zero. Without it a long line search can saturate the units.
    """

    hidden: Count = 9
    decay: BelowOne = 1e-4
    epochs: Epochs = 1000
    random_state: Seed | None = None

    def _train(self, X: Floats, Y: Floats) -> tuple[Floats, Floats]:
        layers = Layers(X, Y, self.hidden, self._generator())
        losses = [layers.slopes()[0]]

        def penalty(weights: Floats) -> float:
            return float(self.decay * (weights @ weights) / 2)

        def objective(weights: Floats) -> tuple[float, Floats]:
            layers.weights[:] = weights
            loss, slopes = layers.slopes()
            return loss * Y.size / 2 + penalty(weights), slopes + self.decay * weights

        def note(intermediate_result: OptimizeResult) -> None:  # SciPy requires this name
            error = intermediate_result.fun - penalty(intermediate_result.x)
            losses.append(max(0.0, 2 * error / Y.size))

        start, options = layers.weights.copy(), {"maxiter": self.epochs}
        found = minimize(objective, start, jac=True, method="CG", callback=note, options=options)
        layers.weights[:] = found.x
        return layers.wiring(), np.array(losses)
