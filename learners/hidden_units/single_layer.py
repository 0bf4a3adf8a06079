"""Chapter 2's learners: one layer of output units, starting from zero weights."""

from abc import ABC, abstractmethod

import numpy as np
from numba import njit
from scipy.special import expit

from learners.arrays import Floats
from learners.hidden_units.reinforcement import reinforce_layer
from learners.hidden_units.training_set import TrainingSet
from learners.settings import Parameters, Rate, Share

# Sums that should be exactly 0 are common, and with a rate such as 0.01 rounding would decide
# them. So a perceptron fires only above this share of its rate.
TIE = 1e-6


class SingleLayerRule(Parameters, ABC):
    """A way to train one layer of units."""

    def learn(self, weights: Floats, data: TrainingSet, rng: np.random.Generator) -> Floats:
        """Change `weights` (n_outputs, n_inputs) in place; count each step's wrong outputs."""
        data.check(target_axes=2)
        wanted = (data.targets.shape[1], data.inputs.shape[1])
        if weights.shape != wanted:
            raise ValueError(f"the weights must have shape {wanted}, got {weights.shape}")
        return self._learn(weights, data, rng)

    @abstractmethod
    def answer(self, weights: Floats, inputs: Floats) -> Floats:
        """The probability that each unit answers 1, (n_patterns, n_outputs)."""

    @abstractmethod
    def _learn(self, weights: Floats, data: TrainingSet, rng: np.random.Generator) -> Floats: ...


class Perceptron(SingleLayerRule):
    """Threshold units, each corrected by its own error (section 2.1.3)."""

    rate: Rate = 1.0  # ρ

    def answer(self, weights: Floats, inputs: Floats) -> Floats:
        return np.where(inputs @ weights.T > TIE * self.rate, 1.0, 0.0)

    def _learn(self, weights: Floats, data: TrainingSet, rng: np.random.Generator) -> Floats:
        return _correct(weights, data, self.rate)


@njit(cache=True)
def _correct(weights: Floats, data: TrainingSet, rate: float) -> Floats:
    """y = 1 if w·x > 0, and Δw = ρ (d − y) x."""
    errors = np.zeros(len(data.order))
    for step, pattern in enumerate(data.order):
        x = data.inputs[pattern]
        for k in range(len(weights)):
            error = data.targets[pattern, k] - (weights[k] @ x > TIE * rate)
            errors[step] += abs(error)
            for i in range(len(x)):
                weights[k, i] += rate * error * x[i]
    return errors


class RewardPenaltyLayer(SingleLayerRule):
    """A_R-P units that hear only "success" or "failure" for the whole output (section 2.3)."""

    rate: Rate = 50.0  # ρ
    penalty: Share = 0.1  # λ

    def answer(self, weights: Floats, inputs: Floats) -> Floats:
        probabilities: Floats = expit(inputs @ weights.T)
        return probabilities

    def _learn(self, weights: Floats, data: TrainingSet, rng: np.random.Generator) -> Floats:
        return reinforce_layer(weights, data, rng, self.rate, self.penalty)
