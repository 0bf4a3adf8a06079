"""Direct search (section 4.1): propose hidden weights, and see how well the output unit copes."""

from abc import abstractmethod
from collections.abc import Generator
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from pydantic import Field

from learners.arrays import Floats
from learners.hidden_units.network import HiddenUnitRule, TwoLayerNet
from learners.hidden_units.single_layer import Perceptron
from learners.hidden_units.training_set import TrainingSet
from learners.settings import Positive

# An endless search: `errors = yield weights` has the weights evaluated.
Search = Generator[Floats, float, None]


class DirectSearch(HiddenUnitRule):
    """Each candidate is held for `period` steps, while a perceptron on top learns from zero.

    The network ends with the candidate that made the fewest errors, and that perceptron.
    """

    period: int = Field(default=1600, ge=10, le=10**7)  # n

    @abstractmethod
    def search(self, shape: tuple[int, ...], rng: np.random.Generator) -> Search:
        """Candidates for the hidden weights, which have this shape."""

    @np.errstate(over="raise")
    def _learn(self, network: TwoLayerNet, data: TrainingSet, rng: np.random.Generator) -> Floats:
        inputs, targets, order = data
        search, perceptron = self.search(network.hidden.shape, rng), Perceptron()
        candidate, fewest = next(search), np.inf
        errors = np.empty(len(order))
        for start in range(0, len(order), self.period):
            steps = slice(start, start + self.period)
            features = np.hstack([inputs, inputs @ candidate.T > 0])
            top = np.zeros((1, features.shape[1]))
            trial = TrainingSet(features, targets[:, None], order[steps])
            errors[steps] = perceptron.learn(top, trial, rng)
            if start and len(trial.order) < self.period:
                break  # a trial cut short would win merely for being short
            score = errors[steps].sum()
            if score < fewest:
                fewest, network.hidden[:] = score, candidate
                network.direct[:], network.output[:] = np.split(top[0], [inputs.shape[1]])
            candidate = search.send(score)
        return errors


class UnguidedRandom(DirectSearch):
    """Every weight is drawn afresh from [−1, 1] (section 4.1.1)."""

    def search(self, shape: tuple[int, ...], rng: np.random.Generator) -> Search:
        while True:
            yield rng.uniform(-1, 1, shape)


class GuidedRandom(DirectSearch):
    """The best weights so far, each plus logistic noise (section 4.1.2)."""

    period: int = Field(default=3200, ge=10, le=10**7)  # n
    spread: Positive = 1.0  # τ

    def search(self, shape: tuple[int, ...], rng: np.random.Generator) -> Search:
        best, fewest = np.zeros(shape), np.inf
        while True:
            candidate = rng.logistic(best, self.spread)  # our reading of the printed "density"
            errors = yield candidate
            if errors < fewest:
                best, fewest = candidate, errors


class Vertex(NamedTuple):
    weights: Floats
    errors: float


def _evaluate(weights: Floats) -> Generator[Floats, float, Vertex]:
    return Vertex(weights, (yield weights))


class Polytope(DirectSearch):
    """Move the worst of m weight vectors through the centroid of the rest (section 4.1.3).

    SciPy's Nelder-Mead will not do: it needs one more vertex than there are weights, and
    contracts towards the centroid, where the thesis contracts towards the best vertex.
    """

    vertices: int = Field(default=10, ge=2, le=1000)  # m
    reflection: Positive = 2.0  # ρ_r; Table 4.11 prints these three with c for ρ
    expansion: float = Field(default=2.0, gt=1, le=1e6)  # ρ_e
    contraction: float = Field(default=0.2, gt=0, lt=1)  # ρ_c

    def search(self, shape: tuple[int, ...], rng: np.random.Generator) -> Search:
        by_errors = attrgetter("errors")
        polytope = []
        for _ in range(self.vertices):
            polytope.append((yield from _evaluate(rng.uniform(-1, 1, shape))))
        while True:
            # The thesis sorts only after shrinking, but its results need a sort every time.
            polytope.sort(key=by_errors)
            best, next_worst, worst = polytope[0], polytope[-2], polytope[-1]
            centroid = np.mean([vertex.weights for vertex in polytope[:-1]], axis=0)
            away = self.reflection * (centroid - worst.weights)
            reflected = yield from _evaluate(centroid + away)
            if reflected.errors < best.errors:
                expanded = yield from _evaluate(centroid + self.expansion * away)
                polytope[-1] = min(reflected, expanded, key=by_errors)
            elif reflected.errors <= next_worst.errors:
                polytope[-1] = reflected
            else:
                outer = min(worst, reflected, key=by_errors)
                inward = best.weights + self.contraction * (outer.weights - best.weights)
                contracted = yield from _evaluate(inward)
                if contracted.errors < outer.errors:  # The thesis shrinks only if it is worse.
                    polytope[-1] = contracted
                else:
                    for i in range(1, self.vertices):
                        polytope[i] = yield from _evaluate((best.weights + polytope[i].weights) / 2)
