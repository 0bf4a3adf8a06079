"""From a teacher to a model, within a budget of labels."""

from dataclasses import replace

import numpy as np

from sandbox.datasets import Dataset
from sandbox.drivers import Driver, model_driver
from sandbox.models import Model
from sandbox.sampler import EXAMPLES, Sampling, sample
from sandbox.training import Learner
from worlds.dice import derive
from worlds.settings import Scene

ROUNDS = 4


def teach(
    scene: Scene,
    learner: Learner,
    teacher: Driver,
    examples: int = EXAMPLES,
    sampling: Sampling = "balanced",
    seed: int = 0,
) -> Model:
    if learner.method.dagger:
        return dagger(scene, learner, teacher, examples, seed)
    return learner.fit(sample(scene, teacher, examples, sampling, seed), seed)


def dagger(scene: Scene, learner: Learner, teacher: Driver, examples: int, seed: int) -> Model:
    """DAgger (Ross, Gordon and Bagnell 2011): label the states that the learner gets into.

    The teacher drives the first round. States are drawn at random, because balancing them
    would peek at labels that the budget has not paid for.
    """
    first, *later = (len(part) for part in np.array_split(range(examples), min(ROUNDS, examples)))
    data = sample(scene, teacher, first, "random", seed)
    for number, labels in enumerate(later):
        pupil = model_driver(learner.label, learner.fit(data, seed), scene)
        more = sample(scene, teacher, labels, "random", derive(seed, "round", number), pupil)
        data = _extended(data, more)
    return learner.fit(data, seed)


def _extended(data: Dataset, more: Dataset) -> Dataset:
    senses, actions = np.vstack([data.senses, more.senses]), np.vstack([data.actions, more.actions])
    return replace(data, senses=senses, actions=actions, bookkeeping={})
