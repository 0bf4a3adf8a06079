"""Error propagation (section 4.2): the output's error goes back along the output weights.

The equations use the symbols that `network.py` lists.
"""

from typing import ClassVar

import numpy as np
from numba import njit
from scipy.special import expit

from learners.arrays import Floats
from learners.hidden_units.network import HiddenUnitRule, TwoLayerNet
from learners.hidden_units.training_set import TrainingSet
from learners.settings import BelowOne, Rate, Share


class Rosenblatt(HiddenUnitRule):
    """Threshold units throughout, corrected by chance (section 4.2.1)."""

    rate: Rate = 0.5  # ρ
    silence: Share = 0.9  # p₁, of turning off a unit that fired and did harm
    recruit: Share = 0.3  # p₂, of turning on a silent unit that would have helped
    rouse: Share = 0.1  # p₃, of turning on any other silent unit

    def _learn(self, network: TwoLayerNet, data: TrainingSet, rng: np.random.Generator) -> Floats:
        return _rosenblatt(network, data, rng, self.rate, self.silence, self.recruit, self.rouse)


@njit(cache=True)
def _rosenblatt(
    network: TwoLayerNet,
    data: TrainingSet,
    rng: np.random.Generator,
    rate: float,
    p1: float,
    p2: float,
    p3: float,
) -> Floats:
    """With e = d − y at the output, and one uniform draw v for all hidden units j:

    δ_j = −1  if y_j = 1, e w_j < 0 and v < p₁
          +1  if y_j = 0, e w_j > 0 and v < p₂, or y_j = 0, e w_j ≤ 0 and v < p₃
    Δw_ij = ρ δ_j x_i

    w_j is unit j's output weight from before this step's correction.
    """
    hidden, direct, output = network
    y, errors = np.empty(len(hidden)), np.empty(len(data.order))
    for step, pattern in enumerate(data.order):
        x = data.inputs[pattern]
        for j in range(len(y)):
            y[j] = _dot(hidden[j], x) > 0
        error = data.targets[pattern] - (_dot(direct, x) + _dot(output, y) > 0)
        v = rng.random()
        for j in range(len(y)):
            benefit = error * output[j]
            if y[j] and benefit < 0 and v < p1:
                _move(hidden[j], -rate, x)
            elif not y[j] and v < (p2 if benefit > 0 else p3):
                _move(hidden[j], rate, x)
        _move(direct, error, x)
        _move(output, error, y)
        errors[step] = abs(error)
    return errors


class Rumelhart(HiddenUnitRule):
    """Logistic units throughout, descending the squared error with momentum (section 4.2.2)."""

    rate: Rate = 0.25  # ρ
    momentum: BelowOne = 0.9  # ρ_m
    sign_only: ClassVar[bool] = False

    def start(self, n_inputs: int, n_hidden: int, rng: np.random.Generator) -> TwoLayerNet:
        zeros = super().start(n_inputs, n_hidden, rng)
        return TwoLayerNet(*(rng.uniform(-0.1, 0.1, weights.shape) for weights in zeros))

    def answer(self, network: TwoLayerNet, inputs: Floats) -> Floats:
        y = expit(inputs @ network.hidden.T)
        return np.where(inputs @ network.direct + y @ network.output >= 0, 1.0, 0.0)

    def _learn(self, network: TwoLayerNet, data: TrainingSet, rng: np.random.Generator) -> Floats:
        return _rumelhart(network, data, self.rate, self.momentum, self.sign_only)


class RumelhartSign(Rumelhart):
    """Sutton's variant: a unit learns at full speed however small its output weight is."""

    sign_only: ClassVar[bool] = True


@njit(cache=True)
def _rumelhart(
    network: TwoLayerNet, data: TrainingSet, rate: float, momentum: float, sign_only: bool
) -> Floats:
    """With y = logistic(w·x) in every unit, and targets d′ of 0.1 and 0.9:

    δ   = (d′ − y) y (1 − y)         at the output
    δ_j = δ w_j y_j (1 − y_j)        at hidden unit j, or with sgn(w_j) for w_j
    Δw[t] = ρ δ x + ρ_m Δw[t − 1]    in every unit, with its own δ and inputs

    The output unit learns first, so w_j is already corrected. That is not quite the gradient,
    but it is the thesis's order, and Tables 4.5 and 4.6 do not reproduce without it.
    The printed y = 1 / Σ w x must mean the logistic.
    """
    hidden, direct, output = network
    last = TwoLayerNet(np.zeros_like(hidden), np.zeros_like(direct), np.zeros_like(output))
    y, errors = np.empty(len(hidden)), np.empty(len(data.order))
    for step, pattern in enumerate(data.order):
        x, d = data.inputs[pattern], data.targets[pattern]
        for j in range(len(y)):
            y[j] = 1 / (1 + np.exp(-(_dot(hidden[j], x))))
        answer = 1 / (1 + np.exp(-(_dot(direct, x) + _dot(output, y))))
        delta = ((0.9 if d else 0.1) - answer) * answer * (1 - answer)
        _move_with_momentum(direct, last.direct, rate * delta, x, momentum)
        _move_with_momentum(output, last.output, rate * delta, y, momentum)
        for j in range(len(y)):
            w = np.sign(output[j]) if sign_only else output[j]
            _move_with_momentum(
                hidden[j], last.hidden[j], rate * delta * w * y[j] * (1 - y[j]), x, momentum
            )
        errors[step] = abs(d - (answer >= 0.5))
    return errors


@njit(cache=True)
def _dot(weights: Floats, x: Floats) -> float:
    """`weights @ x`, quicker than BLAS for so few terms, and added in one order everywhere."""
    total = 0.0
    for i in range(len(x)):
        total += weights[i] * x[i]
    return total


@njit(cache=True)
def _move(weights: Floats, amount: float, x: Floats) -> None:
    """`weights += amount * x`, without the temporary array that would take most of the time."""
    for i in range(len(x)):
        weights[i] += amount * x[i]


@njit(cache=True)
def _move_with_momentum(
    weights: Floats, last: Floats, amount: float, x: Floats, momentum: float
) -> None:
    """Move by `amount * x` and a share of the `last` change, which is brought up to date."""
    for i in range(len(x)):
        last[i] = amount * x[i] + momentum * last[i]
        weights[i] += last[i]
