"""An optimiser of your own, on the batch: the cross-entropy method evolves a linear pursuer."""

from functools import partial

import numpy as np

import sandbox

POPULATION, ELITE, RAYS, WHEELS = 64, 8, 7, 2


def drive(weights, senses):
    """From senses (population, robots, rays) to drives (population, robots, wheels)."""
    return senses @ weights[:, :RAYS] + weights[:, RAYS:]


rng = np.random.default_rng(0)
centre, spread = np.zeros((RAYS + 1, WHEELS)), 1.0
for generation in range(10):
    weights = rng.normal(centre, spread, (POPULATION, RAYS + 1, WHEELS))
    policy = partial(drive, weights)
    rewards = sandbox.score_population("pursuit", policy, POPULATION, seed=generation)
    elite = weights[rewards.argsort()[-ELITE:]]
    centre, spread = elite.mean(axis=0), elite.std(axis=0) + 0.05
    print(f"generation {generation}: mean reward {rewards.mean():.1f}")
