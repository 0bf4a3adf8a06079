"""One update of each online rule, worked by hand on the input x = (1, 2)."""

from itertools import product
from math import log

import numpy as np
import pytest
from numpy.testing import assert_allclose

from learners.arrays import Floats
from learners.hidden_units.error_propagation import Rosenblatt, Rumelhart, RumelhartSign
from learners.hidden_units.network import HiddenUnitRule, TwoLayerNet
from learners.hidden_units.reinforcement import (
    AssociativeSearch,
    LocalReinforcement,
    PenaltyPrediction,
    RandomPrediction,
    RewardPenalty,
)
from learners.hidden_units.single_layer import Perceptron, RewardPenaltyLayer
from learners.hidden_units.training_set import TrainingSet

X = np.array([1.0, 2.0])


def changes(
    rule: HiddenUnitRule,
    network: TwoLayerNet,
    target: float,
    order: tuple[int, ...] = (0,),
    seed: int = 0,
) -> TwoLayerNet:
    """How the weights move. Pattern 0 is x, and pattern 1 is all zeros."""
    after = TwoLayerNet(*(weights.copy() for weights in network))
    data = TrainingSet(np.array([X, 0 * X]), np.full(2, float(target)), np.array(order))
    rule.learn(after, data, np.random.default_rng(seed))
    return TwoLayerNet(*(new - old for new, old in zip(after, network, strict=True)))


@pytest.mark.parametrize(
    ("seed", "deltas"),
    [(3, [-1, 1, 1, 0]), (2, [-1, 1, 0, 0]), (0, [-1, 0, 0, 0]), (4, [0, 0, 0, 0])],
    ids=["v=0.09", "v=0.26", "v=0.64", "v=0.94"],
)
def test_rosenblatt_corrects_each_case_with_its_own_chance(seed: int, deltas: list[int]) -> None:
    # The output is wrongly 1. The units fired and did harm, kept silent and would have
    # helped, kept silent and would have done harm, and fired and helped.
    hidden = np.array([[1.0, 0], [0, 0], [-1, 0], [1, 0]])
    network = TwoLayerNet(hidden, np.zeros(2), np.array([1, -1, 1, -0.5]))
    moved = changes(Rosenblatt(), network, target=0, seed=seed)
    assert_allclose(moved.hidden, 0.5 * np.outer(deltas, X))
    assert_allclose(moved.direct, -X)
    assert_allclose(moved.output, [-1, 0, 0, -1])


def logistic_network() -> TwoLayerNet:
    """The hidden unit gives ¾ and the output ½."""
    return TwoLayerNet(np.array([[log(3), 0]]), np.array([1.5, 0]), np.array([-2.0]))


@pytest.mark.parametrize(
    ("kind", "hidden_delta"), [(Rumelhart, -0.0346875), (RumelhartSign, -0.01875)]
)
def test_back_propagation_step(kind: type[Rumelhart], hidden_delta: float) -> None:
    # δ = (0.9 − ½)·¼ = 0.1. The output weight becomes −1.85, and δ_j = 0.1·(−1.85 or −1)·¾·¼.
    moved = changes(kind(rate=2), logistic_network(), target=1)
    assert_allclose(moved.direct, 0.2 * X)
    assert_allclose(moved.output, [0.15])
    assert_allclose(moved.hidden, [2 * hidden_delta * X])


def test_momentum_repeats_a_share_of_the_last_change() -> None:
    # A blank second pattern has no gradient of its own for the weights from the inputs.
    moved = changes(Rumelhart(rate=1, momentum=0.5), logistic_network(), target=0, order=(0, 1))
    assert_allclose(moved.direct, 1.5 * -0.1 * X)
    assert_allclose(moved.hidden, [1.5 * -0.1 * -2.075 * 3 / 16 * X])


def chancy_network(first_weight: float = 1) -> TwoLayerNet:
    """π = (½, ¾). Seed 0 draws 0.64, 0.27, 0.04, 0.02, so y = (0, 1) and the output is 1."""
    return TwoLayerNet(np.array([[0, 0], [log(3), 0]]), np.zeros(2), np.array([first_weight, 2.0]))


# α is ½ for an output weight of ±1, and ¾ for ±2.
PREDICTION = {"rate": 2, "penalty": 0.1, "prediction_rate": 4, "threshold": 1, "spread": 1 / log(3)}


@pytest.mark.parametrize(
    ("rule", "first_weight", "target", "factors"),
    [
        # 2·(1 − 0)·(y − π)
        (AssociativeSearch(rate=2), 1, 1, [-1, 0.5]),
        # Rewarded, 2·(y − π). Penalised, 2·0.1·(1 − y − π).
        (RewardPenalty(rate=2, penalty=0.1), 1, 1, [-1, 0.5]),
        (RewardPenalty(rate=2, penalty=0.1), 1, 0, [0.1, -0.15]),
        # The first unit is rewarded for its silence, unless firing would have helped.
        (LocalReinforcement(rate=2, penalty=0.1), 1, 0, [-1, -0.15]),
        (LocalReinforcement(rate=2, penalty=0.1), -1, 0, [0.1, -0.15]),
        # r = ½, half-way between the two, if a unit has no weight or the output is right.
        (LocalReinforcement(rate=2, penalty=0.1), 0, 0, [-0.45, -0.15]),
        (LocalReinforcement(rate=2, penalty=0.1), 1, 1, [-0.45, 0.175]),
        # ½·0.1 + ½·4·(1 − ½), and ¾·(−0.15) + ¼·4·(1 − ¾).
        (PenaltyPrediction(**PREDICTION), -1, 0, [1.05, 0.1375]),
        # ½·(−1) + ½·4·(goal − ½), and ¾·½ + ¼·4·(goal − ¾): no penalty, but both coins show 1.
        (PenaltyPrediction(**PREDICTION), -1, 1, [-1.5, -0.375]),
        (RandomPrediction(**PREDICTION), -1, 1, [0.5, 0.625]),
    ],
)
def test_reinforcement_step(
    rule: HiddenUnitRule, first_weight: float, target: int, factors: list[float]
) -> None:
    moved = changes(rule, chancy_network(first_weight), target)
    assert_allclose(moved.hidden, np.outer(factors, X))
    assert_allclose(moved.direct, (target - 1) * X)
    assert moved.output.tolist() == [0, target - 1]


def test_associative_search_learns_nothing_from_a_reward_it_expected() -> None:
    # After one step v = 0.2·x, which predicts the second reward exactly.
    rule = AssociativeSearch(rate=2, prediction_rate=0.2)
    moved = changes(rule, chancy_network(), target=1, order=(0, 0))
    assert_allclose(moved.hidden, np.outer([-1, 0.5], X))


def test_chance_of_an_answer_is_the_sum_over_all_hidden_patterns() -> None:
    rng = np.random.default_rng(0)
    inputs = rng.integers(2, size=(20, 3)).astype(float)
    network = TwoLayerNet(
        rng.normal(size=(5, 3)), np.array([1.0, -2, 0]), np.array([3.0, -4, 0, 1, 1])
    )
    firing = 1 / (1 + np.exp(-inputs @ network.hidden.T))
    expected = sum(
        np.where(y, firing, 1 - firing).prod(axis=1)
        * (inputs @ network.direct + network.output @ y > 0)
        for y in map(np.array, product((0, 1), repeat=5))
    )
    assert_allclose(RewardPenalty().answer(network, inputs), expected)


def test_perceptron_corrects_only_its_wrong_units() -> None:
    weights = np.array([[0.0, 0], [1, 0], [1, 0]])
    data = TrainingSet(X[None], np.array([[1.0, 0, 1]]), np.array([0]))
    assert Perceptron(rate=0.5).learn(weights, data, np.random.default_rng(0)) == [2]
    assert weights.tolist() == [[0.5, 1], [0.5, -1], [1, 0]]


@pytest.mark.parametrize(
    ("targets", "wrong", "factors"),
    [([0.0, 1], 0, [-1, 0.5]), ([1.0, 1], 1, [-1, 0.5]), ([1.0, 0], 2, [0.1, -0.15])],
)
def test_reward_penalty_layer_step(targets: list[float], wrong: int, factors: Floats) -> None:
    # With one of the two outputs wrong, success has chance ½, and the draw is 0.04.
    weights = chancy_network().hidden
    data = TrainingSet(X[None], np.array([targets]), np.array([0]))
    layer = RewardPenaltyLayer(rate=2, penalty=0.1)
    assert layer.learn(weights, data, np.random.default_rng(0)) == [wrong]
    assert_allclose(weights - chancy_network().hidden, np.outer(factors, X))
