"""scikit-learn's tree, copied into our own nodes."""

import numpy as np
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeClassifier

from learners.arrays import Floats, Ints
from learners.information import midway
from learners.limits import check_whole
from learners.preprocessing.scaling import ROUNDING
from learners.supervised.trees.nodes import Node, TreeClassifier, shortest_threshold


class EntropyTree(TreeClassifier):
    """A binary tree that splits by information gain until its leaves are pure.

    `max_depth` stops it sooner. `random_state` decides between equally good splits.
    """

    def __init__(self, max_depth: int | None = None, random_state: int | None = None) -> None:
        self.max_depth = max_depth
        self.random_state = random_state

    def check_settings(self) -> None:
        super().check_settings()
        if self.max_depth is not None:
            check_whole("max_depth", self.max_depth, 1, 10**6)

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
            values, below = (
                X[rows, node.feature],
                ranks[rows, node.feature] <= tree.threshold[index],
            )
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
