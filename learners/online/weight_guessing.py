"""The baseline for `actor-critic-fast`: the same actor, with weights guessed and never learned.

With x the senses, centred and scaled by their ranges, it takes the second choice when w·x > 0.
So it too knows that left mirrors right. Each failure replaces w with a random direction.
"""

from collections.abc import Sequence

import numpy as np

from learners.arrays import Floats
from learners.online.learner import (
    Decision,
    Observation,
    OnlineLearner,
    OnlineRule,
    Problem,
    Transition,
    Weights,
)


class WeightGuessing(OnlineRule):
    def start(self, problem: Problem, rng: np.random.Generator) -> Weights:
        if len(problem.choices) != 2:
            raise ValueError("it needs two opposite choices")
        return {"actor": rng.normal(size=len(problem.low))}

    def learner(self, problem: Problem, weights: Sequence[Weights]) -> "GuessingLearner":
        return GuessingLearner(self, problem, weights)


class GuessingLearner(OnlineLearner[WeightGuessing]):
    def decide(self, observation: Observation, draws: Floats) -> Decision:
        """The choice takes no chance, so `draws` are passed on to seed the next guess."""
        low, high, _ = self.problem
        x = (2 * observation.senses - (high + low)) / (high - low)
        choices = (np.vecdot(self.weights["actor"][observation.runs], x) > 0).astype(np.int64)
        return Decision(choices, np.eye(2)[choices], features=draws)

    def learn(self, observation: Observation, decision: Decision, transition: Transition) -> None:
        actors = self.weights["actor"]
        for row in transition.ended.nonzero()[0]:
            rng = np.random.default_rng(int(decision.features[row, 0] * 2**53))
            actors[observation.runs[row]] = rng.normal(size=actors.shape[1])
