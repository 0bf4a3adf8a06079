import numpy as np
import pytest

from learners.saved import Saved
from learners.supervised.classifier_system.brigade import Population, run_epochs, set_stake
from learners.supervised.classifier_system.genetics import breed, populate
from learners.supervised.classifier_system.system import POSTS, ClassifierSystem

X = np.array([[0.1], [0.9]])


def two_rules():
    """A final rule around example 1, and an intermediate one that posts it on seeing example 0."""
    low, high = np.array([[0.8, 0.0]]), np.array([[1.0, 0.4]])
    rules = Population(low, high, np.array([1, 1]), np.array([20.0, 10.0]), np.empty(2), 1)
    for rule in (0, 1):
        set_stake(rules, rule)
    return rules


@pytest.mark.parametrize(("labels", "reward"), [([0, 0], 1), ([0, 1], 0)])
def test_the_brigade_pays_as_worked_by_hand(labels, reward):
    rules = two_rules()
    wrong = run_epochs(rules, X, np.array(labels), np.array([[0]]), 0.1, np.random.default_rng(0))
    # After the 1% tax, each bids 0.1 · strength · (0.25 + 0.75 · (1 − width)).
    first_bid, second_bid = 0.1 * 9.9 * 0.7, 0.1 * 19.8 * 0.85
    expected = [19.8 - second_bid + reward, 9.9 - first_bid + second_bid]
    assert rules.strength == pytest.approx(0.99 * np.array(expected))  # after the epoch's life tax
    assert wrong == 1 - reward


def test_an_example_that_nothing_matches_gets_a_rule():
    rules, lonely = two_rules(), np.array([[0.6], [0.9]])
    run_epochs(rules, lonely, np.array([0, 1]), np.array([[0]]), 0.1, np.random.default_rng(0))
    assert rules.example[0] == 0
    assert 0.5 <= rules.low[0, 0] <= 0.6 <= rules.high[0, 0] <= 0.7


def test_children_of_the_strong_replace_the_weakest_of_each_half():
    rng = np.random.default_rng(0)
    rules = populate(rng.random((20, 4)), 20, 0.1, rng)
    rules.strength[:] = np.tile([1e-9, 1e-9, *[1e-6] * 6, 10, 30], 2)
    before = rules.low.copy()
    breed(rules, turnover=0.2, mutation=0, reach=0.1, rng=rng)
    assert np.flatnonzero((rules.low != before).any(axis=0)).tolist() == [0, 1, 10, 11]
    for child, parents in [(0, [8, 9]), (1, [8, 9]), (10, [18, 19]), (11, [18, 19])]:
        assert (rules.low[:, [child]] == before[:, parents]).any(axis=1).all()
        assert rules.strength[child] in (10, 20, 30)


def test_a_trained_system_follows_messages_and_falls_back_on_the_nearest_final_rule():
    arrays = {
        "low": np.array([[0.0, 0.1, 0.8]]),
        "high": np.array([[0.2, 0.4, 1.0]]),
        "label": np.array([POSTS, 0, 1]),
        "message": np.full((3, 1), 0.9),
        "strength": np.full(3, 10.0),
        "loss_curve": np.zeros(1),
        "input_low": np.zeros(1),
        "input_span": np.ones(1),
    }
    system = ClassifierSystem()
    system.restore(Saved(arrays), 1, 2)
    assert system.predict([[0.15], [0.3], [-0.1], [0.65]]).tolist() == [1, 0, 0, 1]
    assert system.explain(np.array([0.15]), ["v"], ["go", "turn"]).lines == (
        "rule 1 wins, strength 10.0",
        "0.00 <= v <= 0.20",
        "passes a message to rule 3",
        "so turn",
    )


def test_rules_that_match_nothing_die_out_and_breeding_goes_on():
    rng = np.random.default_rng(0)
    rules = two_rules()
    run_epochs(rules, X, np.array([0, 1]), np.ones((80_000, 1), np.int64), 0.1, rng)
    assert 0 < rules.strength[1] < 1 < rules.strength[0]
    breed(rules, turnover=0.9, mutation=0.1, reach=0.1, rng=rng)
    assert (rules.strength > 0).all()  # A roulette wheel with no weight would give NaN.
    assert (rules.low <= rules.high).all()


def test_training_lowers_the_error():
    points = np.random.default_rng(0).random((200, 2))
    curve = ClassifierSystem(random_state=0).fit(points, points.max(axis=1) > 0.7).loss_curve_
    assert curve[-10:].mean() < curve[0] / 2
