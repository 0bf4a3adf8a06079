"""C4.5 (Quinlan 1993), for continuous inputs."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.special import betaincinv

from learners.arrays import Floats, Ints
from learners.information import NEGLIGIBLE, best_thresholds, entropy, midway
from learners.settings import Flag
from learners.supervised.trees.nodes import Node, TreeClassifier


@dataclass(eq=False, repr=False)
class C45(TreeClassifier):
    """Splits at thresholds, by gain ratio among the inputs of at least average gain.

    Each branch keeps at least `min_cases` examples. `prune` replaces a subtree by a leaf where
    that lowers the pessimistic estimate of its errors; a lower `confidence` prunes more. The
    defaults are Thornton's unrestricted mode.
    """

    prune: Flag = False
    confidence: Annotated[float, Field(gt=0, lt=1)] = 0.25
    min_cases: Annotated[int, Field(ge=1, le=10**6)] = 1

    def _grow(self, X: Floats, labels: Ints) -> Node:
        seen = [np.unique(column) for column in X.T]

        def split(rows: Ints) -> tuple[int, Floats] | None:
            if (best := _best_split(X[rows], labels[rows], self.min_cases)) is None:
                return None
            # C4.5 names a value that it has seen: the largest that is not beyond the middle.
            feature, middle = best
            return feature, seen[feature][seen[feature].searchsorted([middle], "right") - 1]

        root = self._split_until_pure(X, labels, split)
        if self.prune:
            _prune(root, self.confidence)
        return root


def pessimistic_errors(counts: Ints, confidence: float) -> float:
    """The errors to expect of a leaf: its size times the binomial upper limit on its error rate."""
    size, right = counts.sum(), counts.max()
    return float(size * betaincinv(size - right + 1, right, 1 - confidence))


def _best_split(X: Floats, labels: Ints, min_cases: int) -> tuple[int, float] | None:
    cuts = best_thresholds(X, labels, min_cases)
    possible = np.flatnonzero(cuts.gain >= 0)
    if not len(possible):
        return None
    # The ratio alone would favour cutting off a sliver, whose split information is tiny.
    good = possible[cuts.gain[possible] >= cuts.gain[possible].mean() - NEGLIGIBLE]
    sides = np.column_stack([cuts.n_below[good], len(X) - cuts.n_below[good]])
    best = good[np.argmax(cuts.gain[good] / entropy(sides))]
    return int(best), float(midway(cuts.below, cuts.above)[best])


def _prune(root: Node, confidence: float) -> None:
    expected: dict[Node, float] = {}
    for node in reversed(root.breadth_first()):
        as_leaf = pessimistic_errors(node.counts, confidence)
        as_tree = sum(expected[child] for child in node.children) if node.children else np.inf
        if as_leaf <= as_tree:
            node.children = []
        expected[node] = min(as_leaf, as_tree)
