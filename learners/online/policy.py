"""What one run has learned: enough to act on, to save, and to go on learning from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from pydantic import ValidationError

from learners.arrays import Floats
from learners.online.catalogue import ONLINE
from learners.online.learner import Observation, OnlineRule, PolicyOutput, Problem, Weights
from learners.saved import Arrays, Saved, damaged

MAX_SENSES, MAX_CHOICES = 1000, 100
NARROWEST = 1e-9  # range of a sense


@dataclass(frozen=True, eq=False)
class Policy:
    name: str  # in the catalogue
    rule: OnlineRule
    problem: Problem
    weights: Weights

    @property
    def n_inputs(self) -> int:
        return len(self.problem.low)

    @property
    def n_outputs(self) -> int:
        return int(self.problem.moves.shape[1])

    def assess(self, senses: Floats) -> PolicyOutput:
        """Its view of each row of `senses` at the start of a trial, with every choice legal."""
        return self.rule.learner(self.problem, [self.weights]).assess(self._opening(senses))

    def predict(self, senses: Floats) -> Floats:
        """The likeliest actions (n, actions), on the same terms."""
        decision = self.rule.learner(self.problem, [self.weights]).likeliest(self._opening(senses))
        actions: Floats = self.problem.moves[decision.choices]
        return actions

    def to_arrays(self) -> tuple[dict[str, Any], Arrays]:
        """Raises ValueError rather than give anything that could not be read back."""
        meta = {"learner": self.name, "settings": self.rule.model_dump()}
        arrays = {**self.problem._asdict(), **self.weights}
        self.from_arrays(meta, arrays)
        return meta, arrays

    @classmethod
    def from_arrays(cls, meta: Mapping[str, Any], arrays: Mapping[str, Any]) -> Self:
        """Anything amiss raises ValueError."""
        name, saved = str(meta.get("learner")), Saved(arrays)
        if name not in ONLINE:
            raise damaged("it names no online learner")
        try:
            rule = ONLINE[name].load().model_validate(meta.get("settings"))
        except ValidationError:
            raise damaged("its settings are impossible") from None
        low = saved.floats("low", (None,))
        are_rows = np.ndim(arrays.get("choices", 0)) == 2
        choices = saved.floats("choices", (None, None) if are_rows else (None,))
        problem = Problem(low, saved.floats("high", low.shape), choices)
        if len(low) > MAX_SENSES or not 2 <= len(choices) <= MAX_CHOICES:
            raise damaged("it has an impossible number of senses or choices")
        if (problem.high - low).min() < NARROWEST:
            raise damaged("one of its senses has no range")
        weights = {
            key: saved.floats(key, blank.shape) if blank.size else blank
            for key, blank in rule.start(problem, np.random.default_rng(0)).items()
        }
        return cls(name, rule, problem, weights)

    def _opening(self, senses: Floats) -> Observation:
        if senses.ndim != 2 or senses.shape[1] != self.n_inputs:
            raise ValueError(f"expected rows of {self.n_inputs} senses, got shape {senses.shape}")
        zeros = np.zeros(len(senses), dtype=np.int64)
        legal = np.ones((len(senses), len(self.problem.choices)), dtype=bool)
        return Observation(zeros, zeros, np.ascontiguousarray(senses, dtype=float), legal)
