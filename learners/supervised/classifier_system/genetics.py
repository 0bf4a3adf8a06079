"""The genetic algorithm: the first population, and each generation after it."""

import numpy as np

from learners.arrays import Floats, Ints
from learners.supervised.classifier_system.brigade import Population, seed, set_stake


def populate(X: Floats, size: int, reach: float, rng: np.random.Generator) -> Population:
    """Half final rules and half intermediate, each around an example."""
    low, high = np.empty((2, X.shape[1], size))
    strength, stake = np.empty((2, size))
    rules = Population(low, high, np.empty(size, np.int64), strength, stake, (size + 1) // 2)
    for half in _halves(rules):
        for rule, example in zip(half, np.resize(rng.permutation(len(X)), len(half)), strict=True):
            seed(rules, int(rule), X, int(example), reach * rng.random((2, X.shape[1])))
    return rules


def breed(
    rules: Population, turnover: float, mutation: float, reach: float, rng: np.random.Generator
) -> None:
    """In each half, children of strong parents replace the weakest `turnover` of the rules."""
    inputs = len(rules.low)
    for half in _halves(rules):
        strength = rules.strength[half]
        weakest = half[np.argsort(strength, kind="stable")[: round(turnover * len(half))]]
        mothers, fathers = rng.choice(half, (2, len(weakest)), p=strength / strength.sum())
        maternal = np.arange(inputs)[:, None] < rng.integers(1, max(inputs, 2), len(weakest))
        bounds = np.stack([rules.low, rules.high])
        bounds = np.where(maternal, bounds[..., mothers], bounds[..., fathers])
        bounds += (rng.random(bounds.shape) < mutation) * rng.uniform(-reach, reach, bounds.shape)
        rules.low[:, weakest], rules.high[:, weakest] = np.sort(bounds, axis=0)
        rules.example[weakest] = rules.example[mothers]
        rules.strength[weakest] = (rules.strength[mothers] + rules.strength[fathers]) / 2
        for rule in weakest:
            set_stake(rules, int(rule))


def _halves(rules: Population) -> list[Ints]:
    return np.split(np.arange(len(rules.strength)), [rules.finals])
