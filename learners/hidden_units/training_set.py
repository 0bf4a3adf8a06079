"""A fixed set of examples, and the order in which a learner meets them."""

import math
from typing import NamedTuple

import numpy as np

from learners.arrays import Floats, Ints


class TrainingSet(NamedTuple):
    inputs: Floats  # (n_patterns, n_inputs), with the constant input if there is one
    targets: Floats  # zeros and ones: (n_patterns,), or (n_patterns, n_outputs) for a layer
    order: Ints  # (n_steps,): the pattern shown at each step

    def check(self, target_axes: int) -> None:
        """Refuse what would lead a compiled loop past the end of an array."""
        shapes = f"inputs {self.inputs.shape} and targets {self.targets.shape}"
        if (self.inputs.ndim, self.targets.ndim, self.order.ndim) != (2, target_axes, 1):
            raise ValueError(f"{shapes} must have 2 and {target_axes} axes, and the order 1")
        if len(self.inputs) != len(self.targets):
            raise ValueError(f"{shapes} must have one row for each pattern")
        if not np.isin(self.targets, (0, 1)).all():
            raise ValueError("targets must be zeros and ones")
        if not (len(self.order) and 0 <= self.order.min() <= self.order.max() < len(self.inputs)):
            raise ValueError(f"the order must list patterns from 0 to {len(self.inputs) - 1}")


def shuffled_blocks(n_patterns: int, n_steps: int, rng: np.random.Generator) -> Ints:
    """Every pattern once in a random order, again and again. More steps only add to the end."""
    blocks = np.tile(np.arange(n_patterns), (math.ceil(n_steps / n_patterns), 1))
    return rng.permuted(blocks, axis=1).ravel()[:n_steps]
