"""Reinforcement (section 4.3): hidden units fire by chance, and repeat what went well.

The thesis calls the logistic the "density" of a unit's noise; we read it as the distribution.
A unit fires (y = 1) with probability π = logistic(w·x). The output unit is a perceptron with
rate 1, and the reinforcement r is 1 when it is right and 0 when it is wrong. Hidden units see
the output weights as they were before the step's own correction.
"""

from typing import ClassVar, NamedTuple

import numpy as np
from numba import njit
from scipy.special import expit

from learners.arrays import Floats, Ints
from learners.hidden_units.network import HiddenUnitRule, TwoLayerNet
from learners.hidden_units.training_set import TrainingSet
from learners.settings import Positive, Rate, Share

RUNAWAY = 1e3  # no sound predictor of a number between 0 and 1 has a weight this large


class ReinforcementRule(HiddenUnitRule):
    def answer(self, network: TwoLayerNet, inputs: Floats) -> Floats:
        """Exact, over every way the hidden units may fire.

        The perceptron's weights are whole numbers, so the distribution of the hidden units'
        total can be built up one unit at a time, instead of from 2ⁿ cases.
        """
        weights = network.output.astype(np.int64)
        if (weights != network.output).any():
            raise ValueError(f"output weights must be whole numbers, got {network.output}")
        totals = np.arange(weights[weights < 0].sum(), weights[weights > 0].sum() + 1)
        return _probabilities(
            expit(inputs @ network.hidden.T), weights, totals, inputs @ network.direct
        )


class AssociativeSearch(ReinforcementRule):
    """AS-RP: repeat what earned more than a linear predictor expected (section 4.3.1)."""

    rate: Rate = 0.16  # ρ
    prediction_rate: Rate = 0.01  # ρ_p

    def _learn(self, network: TwoLayerNet, data: TrainingSet, rng: np.random.Generator) -> Floats:
        predictor = np.zeros_like(network.direct)  # The thesis leaves out the constant input.
        errors = _search(network, predictor, data, rng, self.rate, self.prediction_rate)
        if not np.abs(predictor).max() < RUNAWAY:
            raise FloatingPointError("the predictor's weights ran away; lower prediction_rate")
        return errors


@njit(cache=True)
def _search(
    network: TwoLayerNet,
    v: Floats,
    data: TrainingSet,
    rng: np.random.Generator,
    rate: float,
    prediction_rate: float,
) -> Floats:
    """Δw = ρ (r − v·x)(y − π) x, and Δv = ρ_p (r − v·x) x."""
    hidden, direct, output = network
    y, pi, errors = np.empty(len(hidden)), np.empty(len(hidden)), np.empty(len(data.order))
    for step, pattern in enumerate(data.order):
        x = data.inputs[pattern]
        _fire(hidden, x, rng, pi, y)
        error = data.targets[pattern] - (_dot(direct, x) + _dot(output, y) > 0)
        surprise = 1 - abs(error) - _dot(v, x)
        for j in range(len(y)):
            _move(hidden[j], rate * surprise * (y[j] - pi[j]), x)
        _move(v, prediction_rate * surprise, x)
        _move(direct, error, x)
        _move(output, error, y)
        errors[step] = abs(error)
    return errors


class Prediction(NamedTuple):
    """What a unit does while the output unit makes little use of it."""

    rate: float
    threshold: float
    spread: float
    at_random: bool


class RewardPenalty(ReinforcementRule):
    """A_R-P: repeat what was rewarded, and lean slightly from what was not (section 4.3.2)."""

    rate: Rate = 1.0  # ρ
    penalty: Share = 0.004  # λ
    local: ClassVar[bool] = False

    def _prediction(self) -> Prediction | None:
        return None

    def _learn(self, network: TwoLayerNet, data: TrainingSet, rng: np.random.Generator) -> Floats:
        return _reinforce(
            network, data, rng, self.rate, self.penalty, self.local, self._prediction()
        )


@njit(cache=True)
def _reward_penalty(r: float, y: float, pi: float, rate: float, penalty: float) -> float:
    """The factor of x in Δw = ρ r (y − π) x + ρ λ (1 − r)(1 − y − π) x."""
    return rate * (r * (y - pi) + penalty * (1 - r) * (1 - y - pi))


class LocalReinforcement(RewardPenalty):
    """A_R-P in which each unit is judged by its own part in an error (section 4.3.3)."""

    rate: Rate = 0.6  # ρ
    penalty: Share = 0.0001  # λ
    local: ClassVar[bool] = True


@njit(cache=True)
def _local_reinforcement(error: float, y: float, w: float) -> float:
    """r_j is 1 for a unit that worked against the error, 0 for one that added to it, else ½.

    The thesis prints 1 for a correct output, but only ½ gives its Tables 4.9 and 4.11.
    """
    return 0.5 + float(np.sign(error * w)) * (y - 0.5)


class PenaltyPrediction(RewardPenalty):
    """A_R-P in which unused units learn to fire where the network errs (section 4.3.4)."""

    prediction_rate: Rate = 16.0  # ρ_α
    threshold: Rate = 1.5  # w_α, the output weight at which a unit is half in use
    spread: Positive = 0.1  # τ_α
    at_random: ClassVar[bool] = False

    def _prediction(self) -> Prediction:
        return Prediction(self.prediction_rate, self.threshold, self.spread, self.at_random)


class RandomPrediction(PenaltyPrediction):
    """The control for penalty prediction: steps as large, towards the toss of a coin."""

    at_random: ClassVar[bool] = True


@njit(cache=True)
def _predict(change: float, goal: float, pi: float, w: float, prediction: Prediction) -> float:
    """α (A_R-P's change) + (1 − α) ρ_α (goal − π), where α = logistic((|w| − w_α) / τ_α).

    The printed α has the opposite sign and no |·|, against the values listed below it.
    """
    alpha = _logistic((abs(w) - prediction.threshold) / prediction.spread)
    return alpha * change + (1 - alpha) * prediction.rate * (goal - pi)


@njit(cache=True)
def _reinforce(
    network: TwoLayerNet,
    data: TrainingSet,
    rng: np.random.Generator,
    rate: float,
    penalty: float,
    local: bool,
    prediction: Prediction | None,
) -> Floats:
    """A_R-P and its three variants."""
    hidden, direct, output = network
    y, pi, errors = np.empty(len(hidden)), np.empty(len(hidden)), np.empty(len(data.order))
    for step, pattern in enumerate(data.order):
        x = data.inputs[pattern]
        _fire(hidden, x, rng, pi, y)
        error = data.targets[pattern] - (_dot(direct, x) + _dot(output, y) > 0)
        for j in range(len(y)):
            r = _local_reinforcement(error, y[j], output[j]) if local else 1 - abs(error)
            change = _reward_penalty(r, y[j], pi[j], rate, penalty)
            if prediction is not None:
                goal = rng.random() < 0.5 if prediction.at_random else 1 - r
                change = _predict(change, goal, pi[j], output[j], prediction)
            _move(hidden[j], change, x)
        _move(direct, error, x)
        _move(output, error, y)
        errors[step] = abs(error)
    return errors


@njit(cache=True)
def reinforce_layer(
    weights: Floats, data: TrainingSet, rng: np.random.Generator, rate: float, penalty: float
) -> Floats:
    """A_R-P in m output units, where P(r = 1) = 1 − errors / m (section 2.3.1)."""
    y, pi, errors = np.empty(len(weights)), np.empty(len(weights)), np.empty(len(data.order))
    for step, pattern in enumerate(data.order):
        x = data.inputs[pattern]
        _fire(weights, x, rng, pi, y)
        errors[step] = np.abs(data.targets[pattern] - y).sum()
        r = 1.0 if rng.random() < 1 - errors[step] / len(y) else 0.0
        for k in range(len(y)):
            _move(weights[k], _reward_penalty(r, y[k], pi[k], rate, penalty), x)
    return errors


@njit(cache=True)
def _probabilities(firing: Floats, weights: Ints, totals: Ints, direct: Floats) -> Floats:
    """P(direct + Σ w_j y_j > 0) for each row, where unit j fires with probability `firing`."""
    probabilities = np.empty(len(firing))
    for row in range(len(firing)):
        share = np.where(totals == 0, 1.0, 0.0)
        for j, w in enumerate(weights):
            share += firing[row, j] * (np.roll(share, w) - share)
        probabilities[row] = share[direct[row] + totals > 0].sum()
    return probabilities


@njit(cache=True)
def _fire(weights: Floats, x: Floats, rng: np.random.Generator, pi: Floats, y: Floats) -> None:
    """Fill in each unit's probability and output."""
    for j in range(len(y)):
        pi[j] = _logistic(_dot(weights[j], x))
        y[j] = rng.random() < pi[j]


@njit(cache=True)
def _logistic(s: float) -> float:
    return 1 / (1 + float(np.exp(-s)))


# These two are also in error_propagation.py, as numba's cache misses edits to other files.
@njit(cache=True)
def _dot(weights: Floats, x: Floats) -> float:
    total = 0.0
    for i in range(len(x)):
        total += weights[i] * x[i]
    return total


@njit(cache=True)
def _move(weights: Floats, amount: float, x: Floats) -> None:
    for i in range(len(x)):
        weights[i] += amount * x[i]
