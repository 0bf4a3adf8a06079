"""The auction among rules, and the bucket brigade that pays them."""

from typing import NamedTuple

import numpy as np
from numba import njit

from learners.arrays import Bools, Floats, Ints

FIRST_STRENGTH = 5.0  # half of what a right rule settles at, so that newcomers are evicted first
SOLVENT = 1.0  # a rule needs this much strength to bid
WEAKEST = 1e-6  # never zero, so that parents can always be drawn by strength
STAKE = 0.1  # the share of its strength that a wholly specific rule bids
BID_NOISE = 0.075
TAX = 0.01  # on every bidder; without it, rules that never win keep their strength for ever
LIFE_TAX = 0.01  # on every rule, each epoch; without it, rules that match nothing take over
REWARD = 1.0
CHAIN = 3  # auctions for one example; only final rules bid in the last


class Population(NamedTuple):
    """Rules over inputs scaled to 0..1. The first `finals` act, and the rest post a message.

    A rule's action is a training example's: its class, or its inputs as the next message.
    """

    low: Floats  # (inputs, rules), so that matching runs along the rules in vector registers
    high: Floats
    example: Ints
    strength: Floats
    stake: Floats  # the share of its strength that each rule bids
    finals: int


@njit(cache=True)
def seed(rules: Population, rule: int, X: Floats, example: int, sides: Floats) -> None:
    """Make a new rule that reaches `sides` (2, inputs) below and above an example."""
    for column in range(X.shape[1]):
        rules.low[column, rule] = X[example, column] - sides[0, column]
        rules.high[column, rule] = X[example, column] + sides[1, column]
    rules.example[rule], rules.strength[rule] = example, FIRST_STRENGTH
    set_stake(rules, rule)


@njit(cache=True)
def set_stake(rules: Population, rule: int) -> None:
    """Narrow rules bid more, so that an exception can outbid the general rule around it."""
    width = 0.0
    for column in range(len(rules.low)):
        width += min(1.0, rules.high[column, rule] - rules.low[column, rule]) / len(rules.low)
    rules.stake[rule] = STAKE * (0.25 + 0.75 * (1.0 - width))


@njit(cache=True)
def run_epochs(
    rules: Population, X: Floats, labels: Ints, orders: Ints, reach: float, rng: np.random.Generator
) -> Floats:
    """Show the examples in each row of `orders`. Gives each epoch's share of wrong answers."""
    wrong = np.zeros(len(orders))
    bidding = np.empty(len(rules.strength), np.bool_)
    for epoch in range(len(orders)):
        for example in orders[epoch]:
            message, supplier = example, -1
            for link in range(CHAIN):
                count = len(bidding) if link < CHAIN - 1 else rules.finals
                _match(rules, X, message, count, bidding)
                winner = _auction(rules, count, bidding, rng)
                if winner < 0:
                    winner = int(rules.strength[: rules.finals].argmin())
                    seed(rules, winner, X, message, reach * rng.random((2, X.shape[1])))
                bid = rules.stake[winner] * rules.strength[winner]
                rules.strength[winner] -= bid
                if supplier >= 0:
                    rules.strength[supplier] += bid
                message, supplier = rules.example[winner], winner
                if winner < rules.finals:
                    break
            if labels[message] == labels[example]:
                rules.strength[supplier] += REWARD
            else:
                wrong[epoch] += 1
        for rule in range(len(bidding)):
            rules.strength[rule] = max(rules.strength[rule] * (1.0 - LIFE_TAX), WEAKEST)
    wrong /= orders.shape[1]
    return wrong


@njit(cache=True)
def in_use(rules: Population, X: Floats) -> Bools:
    """The rules that win an auction without noise on some example, among all or among finals."""
    used = np.zeros(len(rules.strength), np.bool_)
    bidding = np.empty(len(used), np.bool_)
    for example in range(len(X)):
        _match(rules, X, example, len(used), bidding)
        winner, highest = -1, 0.0
        for rule in range(len(used)):
            if bidding[rule] and rules.stake[rule] * rules.strength[rule] > highest:
                winner, highest = rule, rules.stake[rule] * rules.strength[rule]
            if winner >= 0 and rule in (rules.finals - 1, len(used) - 1):
                used[winner] = True
    return used


@njit(cache=True, inline="always")
def _match(rules: Population, X: Floats, message: int, count: int, bidding: Bools) -> None:
    low, high, strength = rules.low, rules.high, rules.strength
    for rule in range(count):
        bidding[rule] = strength[rule] >= SOLVENT
    for column in range(X.shape[1]):
        value = X[message, column]
        for rule in range(count):
            bidding[rule] &= (low[column, rule] <= value) & (value <= high[column, rule])


@njit(cache=True, inline="always")
def _auction(rules: Population, count: int, bidding: Bools, rng: np.random.Generator) -> int:
    """Tax the bidders and give the one with the highest noisy bid, or −1 if there is none."""
    stake, strength = rules.stake, rules.strength
    winner, highest = -1, -np.inf
    for rule in range(count):
        if bidding[rule]:
            strength[rule] *= 1.0 - TAX
            bid = stake[rule] * strength[rule] + BID_NOISE * rng.standard_normal()
            if bid > highest:
                winner, highest = rule, bid
    return winner
