"""scikit-learn's tree, copied into our own nodes."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field
from sklearn.tree import DecisionTreeClassifier

from learners.arrays import Floats, Ints
from learners.information import midway
from learners.preprocessing.scaling import ROUNDING
from learners.settings import Seed
from learners.supervised.trees.nodes import Node, TreeClassifier, shortest_threshold


@dataclass(eq=False, repr=False)
class EntropyTree(TreeClassifier):
    """A binary tree that splits by information gain until its leaves are pure.

    `max_depth` stops it sooner. `random_state` decides between equally good splits.
    """

    max_depth: Annotated[int, Field(ge=1, le=10**6)] | None = None
    random_state: Seed | None = None

    def _grow(self, X: Floats, labels: Ints) -> Node:
        # scikit-learn works in float32, and takes values within 1e-7 as equal. Only their order
        # decides a split, so it is given their ranks, and each cut is then placed among the values.
        ranks = _ranks(X)
        grower = DecisionTreeClassifier(criterion="entropy", **self.get_params())
        tree = grower.fit(ranks, labels).tree_
        root = self._node(labels)
        waiting = [(root, 0, np.arange(len(X)))]
        while waiting:
            node, index, rows = waiting.pop()
            branches = tree.children_left[index], tree.children_right[index]
            if branches[0] < 0:
                continue
            node.feature = tree.feature[index]
            values = X[rows, node.feature]
            below = ranks[rows, node.feature] <= tree.threshold[index]
            middle = midway(values[below].max(), values[~below].min())
            node.cuts = [shortest_threshold(float(middle), values)]
            parts = rows[below], rows[~below]
            node.children = [self._node(labels[part]) for part in parts]
            waiting += zip(node.children, branches, parts, strict=True)
        return root


def _ranks(X: Floats) -> NDArray[np.float32]:
    """Each value's rank in its column. Values that differ only by rounding share one."""
    ranks = np.zeros(X.shape, np.float32, order="F")
    for column, column_ranks in zip(X.T, ranks.T, strict=True):
        order = column.argsort()
        values = column[order]
        noise = ROUNDING * np.minimum(np.abs(values[1:]), values[-1] - values[0])
        column_ranks[order[1:]] = np.cumsum(np.diff(values) > noise)
    return ranks
