"""The auction among rules, and the bucket brigade that pays them."""

from typing import NamedTuple

import numpy as np
from numba import njit

from learners.arrays import Bools, Floats, Ints
from learners.supervised.conditions import Bytes

WEAKEST = 1e-6  # never zero, so that parents can always be drawn by strength
BID_NOISE = 0.03
BID_TAX = 0.0001  # on every bidder; it is small, as it falls hardest on general rules
LIFE_TAX = 0.04  # on every rule, each epoch; it favours general rules, which earn more often
REWARD = 1.0
CHAIN = 3  # auctions for one example; only final rules bid in the last


class Population(NamedTuple):
    """Rules over the levels of the inputs. The first `finals` act, and the rest post a message.

    A rule's action is a training example's: its class, or its inputs as the next message.
    """

    low: Bytes  # (inputs, rules), so that matching runs along the rules in vector registers
    high: Bytes
    example: Ints
    strength: Floats
    stake: Floats  # the share of its strength that each rule bids
    finals: int


@njit(cache=True)
def run_epoch(
    rules: Population, X: Bytes, labels: Ints, order: Ints, rng: np.random.Generator
) -> float:
    """Show the examples in `order`, and give the share of mistakes."""
    strength, right = rules.strength, 0
    matches, offers = np.empty(len(strength), np.bool_), np.empty(len(strength))
    chain, bids = np.empty(CHAIN, np.int64), np.empty(CHAIN)
    for example in order:
        message = example
        for link in range(CHAIN):
            count = _match(rules, X, message, link, matches)
            winner = _auction(rules, count, matches, offers, rng)
            if winner < 0:
                break
            chain[link], bids[link] = winner, rules.stake[winner] * strength[winner]
            strength[winner] -= bids[link]
            message = rules.example[winner]
            if winner < rules.finals:
                # Bids go back only along a chain that ends well, or a rule could live by
                # sending any message at all to a rich one.
                if labels[message] == labels[example]:
                    right += 1
                    strength[winner] += REWARD
                    for supplier in range(link):
                        strength[chain[supplier]] += bids[supplier + 1]
                break
    for rule in range(len(strength)):
        strength[rule] = max(strength[rule] * (1.0 - LIFE_TAX), WEAKEST)
    return 1.0 - right / len(X)


@njit(cache=True)
def examine(rules: Population, X: Bytes, labels: Ints) -> tuple[int, Bools]:
    """Without noise or payments: how many examples are answered rightly, and which rules win."""
    bids, right = rules.stake * rules.strength, 0
    used, matches = np.zeros(len(bids), np.bool_), np.empty(len(bids), np.bool_)
    ranked = np.argsort(-bids, kind="mergesort")  # stable: the earlier of two equal bids wins
    for example in range(len(X)):
        message = example
        for link in range(CHAIN):
            winner, count = -1, _match(rules, X, message, link, matches)
            for rule in ranked:
                if matches[rule] and rule < count:
                    winner = rule
                    break
            if winner < 0:
                break
            used[winner], message = True, rules.example[winner]
            if winner < rules.finals:
                right += labels[message] == labels[example]
                break
    return right, used


@njit(cache=True, inline="always")
def _match(rules: Population, X: Bytes, message: int, link: int, matches: Bools) -> int:
    """Mark the rules that match a message. Gives how many, from the first, may bid at this link."""
    low, high = rules.low, rules.high
    matches[:] = True
    for column in range(X.shape[1]):
        level = X[message, column]
        for rule in range(len(matches)):
            matches[rule] &= (low[column, rule] <= level) & (level <= high[column, rule])
    return len(matches) if link < CHAIN - 1 else rules.finals


@njit(cache=True, inline="always")
def _auction(
    rules: Population, count: int, matches: Bools, offers: Floats, rng: np.random.Generator
) -> int:
    """Tax the bidders and give the one with the highest noisy bid, or −1 if there is none."""
    stake, strength = rules.stake, rules.strength
    for rule in range(count):
        strength[rule] *= 1.0 - BID_TAX * matches[rule]
        offers[rule] = (stake[rule] * strength[rule] + BID_NOISE) * matches[rule]
    winner, highest = -1, 0.0
    for rule in range(count):
        # Drawing the noise is slow, so it is drawn only for a bid that it could lift to the top.
        if offers[rule] > highest:
            bid = stake[rule] * strength[rule] + BID_NOISE * rng.random()
            if bid > highest:
                winner, highest = rule, bid
    return winner
