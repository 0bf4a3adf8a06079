"""Cascade-correlation (Fahlman and Lebiere 1990): a network that grows as it learns."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.special import expit

from learners.arrays import Floats
from learners.settings import BelowOne, Count, Epochs, Seed
from learners.supervised.networks.layers import INITIAL_WEIGHT
from learners.supervised.networks.network import NetworkRegressor
from learners.supervised.networks.quickprop import FLAT_SPOT, QuickpropOptimiser

OUTPUT_RATE = 1.0
CANDIDATE_RATE = 10.0
GROWTH = 1.75
MAX_WEIGHT = 100.0  # a steeper unit always covaries a little better, so weights would grow for ever
PATIENCE = 12  # a phase ends after this many epochs without a change of …
LEAST_CHANGE = 0.01  # … this share in its score


@dataclass(eq=False, repr=False)
class CascadeCorrelation(NetworkRegressor):
    """Starts with no hidden units, and adds them until the error is within `tolerance`.

    Each new unit is the best of a pool of `candidates`, trained to covary with the error that is
    left. It sees the inputs and all earlier units, and its weights are then frozen. It stops at
    `hidden` units. Each phase is at most `epochs` of quickprop, with weight `decay`.
    """

    _standardises = False

    hidden: Annotated[int, Field(ge=0, le=1000)] = 20
    candidates: Count = 8
    epochs: Epochs = 200
    tolerance: BelowOne = 1e-3
    decay: BelowOne = 1e-4
    random_state: Seed | None = None

    def _train(self, X: Floats, Y: Floats) -> tuple[Floats, Floats]:
        rng = self._generator()
        sources, frozen, losses = X, list[Floats](), []
        outputs = rng.uniform(-INITIAL_WEIGHT, INITIAL_WEIGHT, (X.shape[1], Y.shape[1]))
        while True:
            losses += self._settle(
                outputs, partial(_output_error, sources, Y), OUTPUT_RATE / len(X)
            )
            errors = expit(sources @ outputs) - Y
            if np.mean(errors**2) <= self.tolerance or len(frozen) == self.hidden:
                break
            frozen.append(self._recruit(sources, errors, rng))
            sources = np.column_stack([sources, expit(sources @ frozen[-1])])
            outputs = np.vstack([outputs, np.zeros(Y.shape[1])])  # unlike the paper's, from zero
        padded = [np.pad(unit, (0, len(outputs) - len(unit))) for unit in frozen]
        return np.column_stack([*padded, outputs]), np.array(losses)

    def _recruit(self, sources: Floats, errors: Floats, rng: np.random.Generator) -> Floats:
        """The weights of the best candidate."""
        pool = rng.uniform(-1.0, 1.0, (sources.shape[1], self.candidates))
        # In units of the error's own size, one rate suits both the first unit and the last.
        residuals = (errors - errors.mean(axis=0)) / np.sqrt(np.mean(errors**2))

        def shortfall(weights: Floats) -> tuple[float, Floats]:
            scores, slopes = covariance(sources, residuals, weights)
            return -scores.max(), -slopes

        self._settle(pool, shortfall, CANDIDATE_RATE / sources.size)
        return pool[:, covariance(sources, residuals, pool)[0].argmax()]

    def _settle(
        self, weights: Floats, measure: Callable[[Floats], tuple[float, Floats]], rate: float
    ) -> list[float]:
        """Lower a score until it stagnates, leaving the best `weights`. Gives the scores."""
        optimiser = QuickpropOptimiser(weights, rate, GROWTH, self.decay)
        scores: list[float] = []
        least, best, last_change = np.inf, weights.copy(), 0
        for epoch in range(self.epochs):
            score, slopes = measure(weights)
            scores.append(score)
            if score < least:
                least, best = score, weights.copy()
            if abs(score - scores[last_change]) > LEAST_CHANGE * abs(scores[last_change]):
                last_change = epoch
            elif epoch - last_change >= PATIENCE:
                break
            optimiser.step(slopes)
            np.clip(weights, -MAX_WEIGHT, MAX_WEIGHT, out=weights)
        weights[:] = best
        return scores


def covariance(sources: Floats, residuals: Floats, pool: Floats) -> tuple[Floats, Floats]:
    """Each candidate's S = Σ over outputs |Σ over examples value · residual|, and its slopes.

    `residuals` (n, outputs) have zero mean, and `pool` is (sources, candidates).
    """
    values = expit(sources @ pool)
    covariances = residuals.T @ values
    pulls = residuals @ np.sign(covariances) * values * (1 - values)
    return np.abs(covariances).sum(axis=0), sources.T @ pulls


def _output_error(sources: Floats, Y: Floats, weights: Floats) -> tuple[float, Floats]:
    values = expit(sources @ weights)
    errors = values - Y
    return float(np.mean(errors**2)), sources.T @ (errors * (values * (1 - values) + FLAT_SPOT))
