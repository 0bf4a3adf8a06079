"""Which unlabelled states are worth a label. Nothing here sees what the labels would be."""

import numpy as np
from scipy.spatial import KDTree

from learners.arrays import Floats, Ints

AGREED = 1e-9  # the uncertainty left where a committee agrees, so that novelty alone then decides


def disagreement(answers: Floats) -> Floats:
    """The variance of a committee's actions (members, states, outputs) in each state.

    Unlike a count of votes, it minds stopping against going more than one turn against another.
    """
    return np.asarray(answers.var(axis=0).sum(axis=1))


def questions(
    states: Floats, uncertainty: Floats, known: Floats, count: int, rng: np.random.Generator
) -> Ints:
    """Draw `count` different rows of `states`, by `uncertainty` times distance from the `known`.

    Each one drawn becomes known, so that a round is not spent on one question. Drawing, unlike
    taking the most uncertain, favours the states in which the learner stays longest.
    """
    spread = np.ptp(states, axis=0)
    unit = np.where(spread > 0, spread, 1.0)
    places = states / unit
    novelty = KDTree(known / unit).query(places)[0] if len(known) else np.ones(len(places))
    unasked = np.ones(len(places), dtype=bool)
    for _ in range(count):
        weights = (uncertainty + AGREED) * novelty * unasked
        if not weights.any():  # a small world, in which every state is known
            weights = unasked.astype(float)
        row = rng.choice(len(places), p=weights / weights.sum())
        unasked[row] = False
        novelty = np.minimum(novelty, np.linalg.norm(places - places[row], axis=1))
    return np.flatnonzero(~unasked)
