"""The two-layer network of Anderson's Figure 4.1, and what a rule for training it provides.

Hidden units see the inputs. One output unit sees the inputs and the hidden units. In the
equations x is an input, y a unit's output, d the desired output and w a weight.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from learners.arrays import Floats
from learners.hidden_units.training_set import TrainingSet
from learners.settings import Parameters


class TwoLayerNet(NamedTuple):
    hidden: Floats  # (n_hidden, n_inputs)
    direct: Floats  # (n_inputs,): from the inputs to the output unit
    output: Floats  # (n_hidden,): from the hidden units to the output unit


class HiddenUnitRule(Parameters, ABC):
    """A way to train the network. Unless it says otherwise, its units are threshold units.

    Defaults are the thesis's best values, from its Table 4.11.
    """

    def start(self, n_inputs: int, n_hidden: int, rng: np.random.Generator) -> TwoLayerNet:
        return TwoLayerNet(np.zeros((n_hidden, n_inputs)), np.zeros(n_inputs), np.zeros(n_hidden))

    def learn(self, network: TwoLayerNet, data: TrainingSet, rng: np.random.Generator) -> Floats:
        """Change the weights in place, and return 1 for each step answered wrongly, else 0.

        Raises FloatingPointError if the weights blow up.
        """
        data.check(target_axes=1)
        n_hidden, n_inputs = len(network.output), data.inputs.shape[1]
        if [w.shape for w in network] != [(n_hidden, n_inputs), (n_inputs,), (n_hidden,)]:
            raise ValueError(f"the network does not fit {n_inputs} inputs and {n_hidden} units")
        errors = self._learn(network, data, rng)
        if not all(np.isfinite(weights).all() for weights in network):
            raise FloatingPointError("the weights are no longer finite")
        return errors

    def answer(self, network: TwoLayerNet, inputs: Floats) -> Floats:
        """The probability that the frozen network answers 1, for each row of `inputs`."""
        fired = inputs @ network.hidden.T > 0
        return np.where(inputs @ network.direct + fired @ network.output > 0, 1.0, 0.0)

    @abstractmethod
    def _learn(
        self, network: TwoLayerNet, data: TrainingSet, rng: np.random.Generator
    ) -> Floats: ...
